// The CUDA back end, and its policy.
#pragma once

#include <tenfold/cuda/launch.hpp>
#include <tenfold/plan/describe.hpp>
#include <tenfold/plan/explain.hpp>

namespace tenfold {
namespace detail::inline TENFOLD_ABI::gpu {

template <class Stage> constexpr index_t state_size() {
    if constexpr (Stage::reduces) return sizeof(state_t<Stage>);
    else return 0;
}

template <class T> inline constexpr element_info element_of{sizeof(T), nullptr, nullptr};
template <class Stage, int Unravels>
inline constexpr stage_launcher launcher{
    info_of<Stage>(), {state_size<Stage>(), nullptr, nullptr}, launch<Stage, Unravels>};

template <int Unravels> struct backend {
    template <class T> static const element_info* element() {
        static_assert(!is_complex<T>, "tenfold: std::complex does not work on the device");
        return &element_of<T>;
    }
    template <class Stage, bool> static const stage_info* stage() {
        return &launcher<Stage, Unravels>;
    }
};

template <node N, class Children = children_t<N>> inline constexpr bool runs_on_device = false;
template <node N, class... Cs>
inline constexpr bool runs_on_device<N, type_list<Cs...>> =
    ((N::tag != node_kind::scan && N::tag != node_kind::join && N::tag != node_kind::roll &&
      N::tag != node_kind::gather) &&
     ... && runs_on_device<Cs>);

/// Calls `action` with the schedule of `destination = x`. Recomputing is cheaper here than storing,
/// so only reductions become stages.
template <node Target, node X, class Action>
auto with_schedule(const Target& destination, const X& x, Action action) {
    static_assert(
        runs_on_device<X>,
        "tenfold: scans, take, take_along_axis, roll, concat and stack do not run on the device");
    const auto program = lower_stage<minimal_cuts>(x);
    using description =
        described<backend<detours_of<X>>, type_list<X>, std::remove_const_t<decltype(program)>>;
    description d;
    d.add(destination, x, program);
    array<launch_plan, description::most_stages> launches;
    const schedule p{d.g, launches.begin()};
    plan(p);
    return action(p);
}

inline void run(const schedule& p, cudaStream_t stream) {
    const stream_scratch scratch(p.g.scratch_bytes, stream);
    for (int s = 0; s < p.g.stage_count; ++s)
        if (p.g[s].group == s) launcher_of(p.g[s]).launch(p, s, scratch.data(), stream);
}

inline explanation explain_schedule(const schedule& p) {
    const graph& g = p.g;
    explanation result;
    std::string lines;
    for (int id = 0; id < g.stage_count; ++id) {
        if (g[id].group == none) continue;
        ++result.stages;
        lines += stage_heading(g, id);
        if (g[id].group != id) {
            ++result.fused_stages;
            lines += concatenate("\n  fused into the launch of stage ",
                                 stage_number(g, g[id].group), ", in shared memory\n");
            continue;
        }
        const launch_shape& shape = p.launches[id].shape;
        const grid size(shape.rows * shape.parts, shape.team);
        const bool joins = g[id].reduces() && shape.parts > 1;
        result.launches += joins ? 2 : 1;
        lines += concatenate(
            "\n  ", stage_placement(g, id), "\n  launch of ", counted(size.blocks, "block"), " of ",
            size.threads, " threads: ", counted(shape.rows, "row"), " in ",
            counted(shape.parts, "part"), ", ", counted(shape.team, "thread"), " each",
            shape.stepping == geometry::vector ? ", 4 adjacent elements at a time" : "",
            joins ? "; a second launch joins the parts\n" : "\n");
    }
    result.scratch_bytes = g.scratch_bytes;
    result.copies_for_overlap = g.copies_for_overlap;
    result.text =
        concatenate(counted(result.stages, "stage"), ", ", counted(result.launches, "kernel"), ", ",
                    counted(g.scratch_bytes, "byte"), " of scratch\n", lines);
    return result;
}

} // namespace detail::inline TENFOLD_ABI::gpu

inline namespace TENFOLD_ABI {

/// Evaluates on the current device, asynchronously, in the order of a stream.
class gpu_policy {
  public:
    using memory_type = detail::device_memory;

    /// The same on another stream than the default one.
    constexpr gpu_policy on(cudaStream_t stream) const {
        gpu_policy result;
        result.stream_ = stream;
        return result;
    }

    /// Waits for the stream, and throws what went wrong in its kernels.
    void synchronize() const {
        detail::check_cuda(cudaStreamSynchronize(stream_), "synchronizing");
        detail::report_kernel_faults();
    }

    template <detail::node Target, detail::node X>
    void evaluate(const Target& destination, const X& x) const {
        detail::gpu::with_schedule(
            destination, x, [&](const detail::gpu::schedule& p) { detail::gpu::run(p, stream_); });
    }
    template <detail::node Target, detail::node X>
    explanation explain(const Target& destination, const X& x) const {
        return detail::gpu::with_schedule(destination, x, detail::gpu::explain_schedule);
    }

  private:
    cudaStream_t stream_ = nullptr;
};
inline constexpr gpu_policy gpu{};

} // namespace TENFOLD_ABI
} // namespace tenfold
