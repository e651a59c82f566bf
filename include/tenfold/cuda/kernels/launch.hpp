// Launches a scheduled stage.
#pragma once

#include <tenfold/cuda/kernels/entries.hpp>
#include <tenfold/cuda/kernels/reader.hpp>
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

/// Whether a formula has a gather in it, and so always takes the general geometry.
template <class Formula> inline constexpr bool gathers = false;
template <class Indices, class Formula>
inline constexpr bool gathers<looked_up<Indices, Formula>> = true;
template <class T, class F, class Is, class... Args>
inline constexpr bool gathers<indexed_call<T, F, Is, Args...>> = (int{gathers<Args>} + ...) > 0;

/// Whether a stage has a kernel for short rows. A lone elementwise one takes them as a single line.
template <class Stage>
inline constexpr bool takes_short_rows =
    uses_shared_memory<Stage> &&
    all_add_singly<std::conditional_t<Stage::reduces, stage_read<Stage>, decltype(Stage::formula)>>;

template <class Stage, int Indirections, device_runtime Runtime>
void launch_rows(const Runtime& runtime, const grid& size, const Stage& code,
                 const arguments_for<Stage, Indirections>& args) {
    if constexpr (!gathers<decltype(Stage::formula)>) {
        if (args.shape.stepping == geometry::vector)
            return runtime.launch(size,
                                  rows_kernel<geometry::vector, Stage, Indirections>{code, args});
        if (args.shape.stepping == geometry::strided)
            return runtime.launch(size,
                                  rows_kernel<geometry::strided, Stage, Indirections>{code, args});
        if constexpr (takes_short_rows<Stage>)
            if (args.shape.stepping == geometry::short_row)
                return runtime.launch(
                    size, rows_kernel<geometry::short_row, Stage, Indirections>{code, args});
    }
    runtime.launch(size, rows_kernel<geometry::general, Stage, Indirections>{code, args});
}

/// The three functions that make one line of a scan stage into a scan of states.
template <class Stage, int Indirections> struct whole_scan {
    using scanner_type = typename Stage::scanner_type;
    using state = state_t<Stage>;
    using reader = element_reader<decltype(Stage::formula), 1, Indirections>;

    struct start {
        scanner_type scanner;
        reader element;

        TENFOLD_DEVICE state operator()(index_t k) const { return scanner.start(element(k), k); }
    };
    struct combine {
        scanner_type scanner;

        TENFOLD_DEVICE state operator()(const state& earlier, const state& later) const {
            return scanner.combine(earlier, later);
        }
    };
    struct finish {
        scanner_type scanner;
        array<void*, 2> first{};
        dims<2> stride{};

        TENFOLD_DEVICE void operator()(index_t k, const state& of) const {
            if (first[0] != nullptr)
                static_cast<typename Stage::type*>(first[0])[k * stride[0]] = scanner.finish(of);
            if constexpr (Stage::indexed)
                if (first[1] != nullptr)
                    static_cast<index_t*>(first[1])[k * stride[1]] = scanner.position(of);
        }
    };

    template <device_runtime Runtime>
    static void launch(const Runtime& runtime, const Stage& code, const schedule& p, int root,
                       std::byte* scratch) {
        finish write{code.scanner};
        for (const operand& o : p.g[root].outputs()) {
            write.first[o.part] = base_of(p.g, o, scratch) + o.offset * o.element->size;
            write.stride[o.part] = o.stride[0];
        }
        start read{code.scanner, reader(code.formula)};
        read.element.locate(p, root, scratch, runtime.faults());
        runtime.scan(p[root].nest.length, read, combine{code.scanner}, write);
    }
};

template <class Stage, int Indirections, device_runtime Runtime>
void launch_stage(const schedule& p, int root, std::byte* scratch, const void* erased) {
    static_assert(
        std::is_trivially_copyable_v<Stage>,
        "tenfold: functions and scalars in a device expression must be trivially copyable");
    const Runtime& runtime = *static_cast<const Runtime*>(erased);
    const Stage& code = *static_cast<const Stage*>(p.g[root].code);
    arguments_for<Stage, Indirections> args{};
    launch_shape& shape = args.shape;
    translate(p, root, scratch, shape, args.stages.end() - 1, args.operands.begin(),
              {args.indirections.begin()});
    translate_calls(p, root, args.repeats.begin() + (Stage::total.stages - 1) * args.calls,
                    args.calls);
    shape.faults = runtime.faults();

    if constexpr (Stage::kind == stage_kind::scan) {
        if (is_whole_scan(p, root))
            return whole_scan<Stage, Indirections>::launch(runtime, code, p, root, scratch);
        if (shape.parts > 1) {
            shape.totals_only = true;
            launch_rows<Stage, Indirections>(runtime, p[root].size, code, args);
            shape.totals_only = false;
            runtime.launch(
                grid{shape.rows, warp_size},
                carry_kernel<typename Stage::scanner_type, state_t<Stage>>{
                    code.scanner, static_cast<state_t<Stage>*>(shape.states), shape.parts});
        }
    }
    launch_rows<Stage, Indirections>(runtime, p[root].size, code, args);
    if constexpr (Stage::reduces) {
        if (shape.parts == 1) return;
        const merging second(shape, sizeof(state_t<Stage>));
        runtime.launch(second.size,
                       merge_kernel<Stage, Indirections>{code.reducer, args, second.team});
    }
}

/// Launches the groups that write destinations, or those that come before them.
inline void launch_groups(const schedule& p, bool late, std::byte* scratch, const void* runtime) {
    for (int s = 0; s < p.g.stage_count; ++s)
        if (p.g[s].group == s && p.g[s].is_late == late)
            launcher_of(p.g[s]).launch(p, s, scratch, runtime);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
