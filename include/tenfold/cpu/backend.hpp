// The kernels that each type of stage is compiled to.
#pragma once

#include <tenfold/cpu/join.hpp>
#include <tenfold/cpu/map_kernels.hpp>
#include <tenfold/cpu/scan_kernels.hpp>
#include <tenfold/cpu/siblings.hpp>
#include <tenfold/plan/describe.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <class Stage> using narrow_width_t = typename simd::widths<Stage>::narrow;

/// With Total, the stage keeps no axis for lanes to run across.
template <class Stage, bool Total>
inline constexpr stage_kernels kernels = [] {
    stage_kernels result{};
    static_cast<stage_info&>(result) = info_of<Stage>();
    if constexpr (Stage::kind == stage_kind::join) {
        result.join = run_join<Stage::most_inputs>;
    } else {
        using narrow = narrow_width_t<Stage>;
        result.lanes = narrow::lanes;
        result.is_busy = decltype(Stage::formula)::holds.costly;
        result.siblings = sibling_kernel_of<decltype(Stage::formula)>;
        if constexpr (Stage::kind == stage_kind::reduce) {
            result.is_busy = result.is_busy || is_busy_reducer<typename Stage::reducer_type>;
            result.along = reduce_along_kernel<Stage>;
            result.merge_along = merge_along<Stage>;
            result.along_state = &lifetime<state_t<Stage, simd::one_lane>>;
            if constexpr (!Total) {
                result.across = reduce_across_kernel<Stage>;
                result.merge_across = merge_across<Stage>;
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

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
