// Launches a scheduled stage.
#pragma once

#include <tenfold/cuda/kernels/entries.hpp>
#include <tenfold/cuda/kernels/held_rows.hpp>
#include <tenfold/cuda/planner.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// A device, and a stream on it. runtime.hpp has CUDA's, and describes the rest of its members.
template <class R>
concept device_runtime = requires(const R& runtime, index_t bytes) {
    typename R::memory_type;
    { runtime.allocate(bytes).get() } -> std::same_as<std::byte*>;
    { runtime.faults() } -> std::same_as<fault_record*>;
    runtime.synchronize();
};

template <device_runtime Runtime, class F>
void launch_for_each(const Runtime& runtime, index_t count, const F& f) {
    const for_each_kernel<F> kernel{f, count};
    if (count > 0) runtime.launch(kernel.size(), kernel);
}

/// Writes a part of a kernel's body to the device's memory.
struct write_words {
    array<std::uint64_t, 480> words;
    std::uint64_t* to;

    TENFOLD_DEVICE void operator()(index_t k) const { to[k] = words[k]; }
};

template <class Body> struct body_in_memory {
    const Body* body;

    template <kernel_thread Thread> TENFOLD_DEVICE void operator()(const Thread& thread) const {
        (*body)(thread);
    }
};

/// Launches a body of any size. Unlike a copy from the host, the launches that write a large one
/// neither wait nor refer to the host's memory, and so can be captured.
template <device_runtime Runtime, class Body>
void launch_body(const Runtime& runtime, const grid& size, const Body& body) {
    if constexpr (sizeof(Body) <= Runtime::parameter_limit) {
        runtime.launch(size, body);
    } else {
        constexpr index_t bytes = sizeof(Body), chunk = sizeof(write_words::words);
        const auto memory = runtime.allocate(bytes);
        for (index_t at = 0; at < bytes; at += chunk) {
            const index_t count = least(chunk, bytes - at);
            for_each_kernel<write_words> part{
                {{}, reinterpret_cast<std::uint64_t*>(memory.get() + at)}, count / 8};
            std::memcpy(&part.f.words, reinterpret_cast<const std::byte*>(&body) + at,
                        static_cast<std::size_t>(count));
            runtime.launch(part.size(), part);
        }
        runtime.launch(size, body_in_memory<Body>{reinterpret_cast<const Body*>(memory.get())});
    }
}

/// Launches the kernel of one geometry, if it is the planned one.
template <geometry Shape, int Indirections, device_runtime Runtime, class Stage>
void launch_rows(const Runtime& runtime, const Stage& code, const schedule& p, int root,
                 std::byte* scratch) {
    if constexpr (has_kernel<Stage>(Shape)) {
        if (p[root].shape.stepping != Shape) return;
        constexpr int indirections =
            Shape == geometry::general || gathers<Stage> ? Indirections : 0;
        std::conditional_t<is_held(Shape), held_kernel<Shape, Stage>,
                           rows_kernel<Shape, Stage, indirections>>
            body{code, {}};
        launch_shape& shape = body.args.shape;
        translate(p, root, scratch, body.args.places());
        if constexpr (is_held(Shape)) body.find_repeats();
        if constexpr (any_part<may_fault, decltype(Stage::formula)>)
            shape.faults = runtime.faults();

        if constexpr (Stage::kind == stage_kind::scan) {
            if (shape.parts > 1) {
                shape.totals_only = true;
                launch_body(runtime, p[root].size, body);
                shape.totals_only = false;
                const carry_kernel<typename Stage::scanner_type, state_t<Stage>> carry{
                    code.scanner, static_cast<state_t<Stage>*>(shape.states),
                    static_cast<int>(shape.parts)};
                runtime.launch(carry.size(shape.rows), carry);
            }
        }
        launch_body(runtime, p[root].size, body);
    }
}

template <class Lowered, int Indirections, device_runtime Runtime>
void launch_stage(const schedule& p, int root, std::byte* scratch, const void* erased) {
    using Stage = on_device_t<Lowered>;
    static_assert(
        std::is_trivially_copyable_v<Stage>,
        "tenfold: functions and scalars in a device expression must be trivially copyable");
    const Runtime& runtime = *static_cast<const Runtime*>(erased);
    const auto code = std::bit_cast<Stage>(*static_cast<const Lowered*>(p.g[root].code));
    launch_rows<geometry::vector, Indirections>(runtime, code, p, root, scratch);
    launch_rows<geometry::strided, Indirections>(runtime, code, p, root, scratch);
    launch_rows<geometry::general, Indirections>(runtime, code, p, root, scratch);
    launch_rows<geometry::short_row, Indirections>(runtime, code, p, root, scratch);
    launch_rows<geometry::held, Indirections>(runtime, code, p, root, scratch);
    launch_rows<geometry::held_short, Indirections>(runtime, code, p, root, scratch);

    if constexpr (Stage::reduces) {
        if (p[root].shape.parts == 1) return;
        const merging second(p[root].shape, sizeof(state_t<Stage>));
        merge_kernel<typename Stage::reducer_type, Stage::outputs> body{
            code.reducer, {}, second.team};
        translate_outputs(p, root, scratch, body.args.places());
        runtime.launch(second.size, body);
    }
}

/// Launches the groups that write destinations, or those that come before them.
inline void launch_groups(const schedule& p, bool late, std::byte* scratch, const void* runtime) {
    for (int s = 0; s < p.g.stage_count; ++s) {
        if (p.g[s].group != s || p.g[s].is_late != late) continue;
        if (p.g[s].is_peeled) launch_boxes(p, s, scratch, runtime);
        else launcher_of(p.g[s]).launch(p, s, scratch, runtime);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
