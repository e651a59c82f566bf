// The CPU back end, and its policy.
#pragma once

#include <tenfold/cpu/contiguous.hpp>
#include <tenfold/cpu/explain.hpp>
#include <tenfold/cpu/inlined.hpp>
#include <tenfold/cpu/join.hpp>
#include <tenfold/cpu/kernels.hpp>
#include <tenfold/cpu/scan_kernels.hpp>
#include <tenfold/plan/describe.hpp>

namespace tenfold {
namespace detail::inline TENFOLD_ABI::cpu {

template <class Stage> using narrow_width_t = typename simd::widths<Stage>::narrow;

/// With Total, the stage keeps no axis for lanes to run across.
template <class Stage, bool Total>
inline constexpr stage_kernels kernels = [] {
    stage_kernels result{info_of<Stage>(), 0, false, nullptr, nullptr, nullptr, nullptr, nullptr};
    if constexpr (Stage::kind == stage_kind::join) {
        result.join = run_join<Stage::most_inputs>;
    } else {
        using narrow = narrow_width_t<Stage>;
        result.lanes = narrow::lanes;
        result.is_busy = decltype(Stage::formula)::holds.costly;
        if constexpr (Stage::kind == stage_kind::reduce) {
            result.is_busy = result.is_busy || is_busy_reducer<typename Stage::reducer_type>;
            result.along = reduce_along_kernel<Stage>;
            result.along_state = &lifetime<state_t<Stage, simd::one_lane>>;
            if constexpr (!Total) {
                result.across = reduce_across_kernel<Stage>;
                result.across_state = &lifetime<state_t<Stage, narrow>>;
            }
        } else if constexpr (Stage::kind == stage_kind::scan) {
            result.along = scan_along_kernel<Stage>;
            result.along_state = &lifetime<scan_state_t<Stage, simd::one_lane>>;
            if constexpr (!Total) {
                result.across = scan_across_kernel<Stage>;
                result.across_state = &lifetime<scan_state_t<Stage, narrow>>;
            }
        } else {
            result.along = map_kernel<Stage>;
        }
    }
    return result;
}();

struct backend {
    template <class T> static const element_info* element() { return &routines<movable_t<T>>; }
    template <class Stage, bool Total> static const stage_info* stage() {
        return &kernels<Stage, Total>;
    }
};

// An action is what is done with the route that `dispatch` picks, so what is explained is what
// runs.

struct execute {
    template <node Target, node X>
    TENFOLD_INLINE constexpr void inlined(const Target& destination, const X& x) const {
        evaluate_inlined(destination, x);
    }
    template <node Target, class Reducer, class Formula>
    TENFOLD_INLINE void contiguous(const Target& destination,
                                   const reduce_stage<Reducer, Formula>& code, const stream* inputs,
                                   index_t size) const {
        block whole{&code, inputs, 1, size, destination.first, 0};
        whole.positions = {size, 0, 1};
        reduce_along_kernel<reduce_stage<Reducer, Formula>>(whole);
    }
    template <node Target, class Formula>
    TENFOLD_INLINE void contiguous(const Target& destination, const map_stage<Formula>& code,
                                   const stream* inputs, index_t size) const {

        constexpr int operands = Formula::operands;
        // A call would cost more than a few steps do.
        if constexpr (!Formula::holds.costly)
            if (size <= inlined_elements)
                return map_narrow(code, inputs, destination.first, 0, 0, size);

        bool streams = size >= streaming_bytes / index_t{sizeof(value_t<Target>)};
        for (int k = 0; k < operands; ++k) streams = streams && inputs[k].data != destination.first;
        // Copies, so that the addresses of the originals do not escape from the short case.
        auto escaping_code = code;
        array<stream, operands> escaping_inputs;
        for (int k = 0; k < operands; ++k) escaping_inputs[k] = inputs[k];
        map_kernel<map_stage<Formula>>(
            {&escaping_code, escaping_inputs.begin(), 1, size, destination.first, 0, streams});
        if (streams) simd::finish_streaming();
    }
    static void planned(const schedule& p) { run(p); }
};

struct narrate {
    template <node Target, node X> explanation inlined(const Target& destination, const X&) const {
        return explain_shortcut({shape_of(destination).begin(), rank_v<Target>},
                                "small and static: unrolled inline, for the compiler to vectorise",
                                false);
    }
    template <node Target, class Stage>
    explanation contiguous(const Target& destination, const Stage&, const stream*,
                           index_t size) const {
        constexpr int lanes = narrow_width_t<Stage>::lanes;
        return explain_shortcut({shape_of(destination).begin(), rank_v<Target>},
                                concatenate("one contiguous loop of ", size,
                                            Stage::reduces ? " (reduced); " : "; ",
                                            lanes_text(lanes)),
                                lanes > 1);
    }
    static explanation planned(const schedule& p) { return explain_schedule(p); }
};

template <class Action, node Target, node X>
[[gnu::noinline]] auto dispatch_planned(const Target& destination, const X& x) {
    auto program = lower_stage<sharing_cuts<X>>(x);
    using description = described<backend, X, decltype(program)>;
    description d(destination, x, program);
    schedule_storage<description::most_stages, description::most_operands> room;
    const schedule p = room.schedule_of(d.g);
    plan(p, d.copier);
    return Action::planned(p);
}

template <class Action, node Target, node X>
TENFOLD_INLINE auto dispatch_lowered(const Target& destination, const X& x) {
    if constexpr (may_be_one_row<Target, X>()) {
        auto program = lower_stage<sharing_cuts<X>>(x);
        if constexpr (decltype(program)::total.stages == 1) {
            contiguous_streams<decltype(program.formula)::operands> inputs(destination, x);
            if (inputs.is_valid) [[likely]]
                return Action{}.contiguous(destination, program, inputs.streams.begin(),
                                           inputs.size);
            // Copies, so that the originals need no place in memory on the short way.
            return dispatch_planned<Action>(Target(destination), X(x));
        }
    }
    return dispatch_planned<Action>(destination, x);
}

template <class Action, node Target, node X>
TENFOLD_INLINE constexpr auto dispatch(const Target& destination, const X& x) {
    constexpr index_t largest = most(largest_node<Target>, largest_node<X>);
    if constexpr (largest <= inlined_elements) {
        return Action{}.inlined(destination, x);
    } else {
        if constexpr (largest != INT64_MAX)
            if (std::is_constant_evaluated()) return Action{}.inlined(destination, x);
        return dispatch_lowered<Action>(destination, x);
    }
}

} // namespace detail::inline TENFOLD_ABI::cpu

inline namespace TENFOLD_ABI {

/// Evaluates on the calling thread.
struct sequenced_policy {
    using memory_type = detail::host_memory;

    template <detail::node Target, detail::node X>
    TENFOLD_INLINE constexpr void evaluate(const Target& destination, const X& x) const {
        detail::cpu::dispatch<detail::cpu::execute>(destination, x);
    }
    template <detail::node Target, detail::node X>
    explanation explain(const Target& destination, const X& x) const {
        return detail::cpu::dispatch<detail::cpu::narrate>(destination, x);
    }
};
inline constexpr sequenced_policy seq{};

/// The SIMD instruction set that this translation unit is compiled for, or "none".
inline const char* simd_instruction_set() { return detail::simd::instruction_set(); }

} // namespace TENFOLD_ABI
} // namespace tenfold
