// The kernels that each type of stage is compiled to.
#pragma once

#include <tenfold/cpu/kernels/map.hpp>
#include <tenfold/cpu/kernels/reduce_across.hpp>
#include <tenfold/cpu/kernels/reduce_along.hpp>
#include <tenfold/cpu/kernels/scan.hpp>
#include <tenfold/cpu/kernels/short_rows.hpp>
#include <tenfold/cpu/runtime.hpp>
#include <tenfold/plan/describe.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <class Formula> inline constexpr bool is_copy = false;
template <class T> inline constexpr bool is_copy<read<T>> = true;
template <class Indices, class T> inline constexpr bool is_copy<looked_up<Indices, read<T>>> = true;

struct backend;

/// The length of a stage's rows if it has a kernel for that, else 0.
template <class Stage, class Extents> constexpr int short_row_of() {
    if constexpr (Extents::rank >= 2 && Stage::kind != stage_kind::join) {
        constexpr index_t columns = Extents::statics[Extents::rank - 1];
        if constexpr (has_short_rows<Stage, columns>) return columns;
    }
    return 0;
}

/// With Total, the stage keeps no axis for lanes to run across.
template <class Stage, bool Total, int ShortRow = 0, bool Indirect = false>
inline constexpr stage_kernels kernels = [] {
    stage_kernels result{};
    static_cast<stage_info&>(result) = info_of<Stage>();
    if constexpr (Stage::kind == stage_kind::join) {
        result.run_boxes = run_join;
        result.find_columns = find_columns;
    } else if constexpr (Stage::kind == stage_kind::transform) {
        result.lanes = simd::widths<simd::code_over<typename Stage::type>>::narrow::lanes;
        result.run_boxes = run_transform;
        result.transform = [](const void* code, const transform_call& call, share part) {
            using routine = typename Stage::routine_type;
            transform_library<backend, routine>::run(*static_cast<const routine*>(code), call,
                                                     part);
        };
    } else if constexpr (runs_as_product<Stage, backend>) {
        result.lanes = narrow_width_t<Stage>::lanes;
        result.run_boxes = run_products;
        result.multiply = product_library<backend, Stage>::run;
        result.products_text = products_text;
        result.tile_products = tile_products;
    } else {
        using narrow = narrow_width_t<Stage>;
        result.lanes = narrow::lanes;
        result.is_compute_bound = decltype(Stage::formula)::holds.costly;
        result.widest = decltype(Stage::formula)::types.widest;
        result.copies = Stage::kind == stage_kind::map && is_copy<decltype(Stage::formula)>;
        if constexpr (ShortRow > 0 && !Total) {
            result.short_rows = short_rows_kernel<Stage, ShortRow>;
            result.static_columns = ShortRow;
        }
        if constexpr (Indirect) {
            result.pack_indirect = pack_indirect;
            result.check_indices = check_indices;
        }
        if constexpr (Stage::kind == stage_kind::reduce) {
            result.is_compute_bound =
                result.is_compute_bound || Stage::reducer_type::is_compute_bound;
            result.along = reduce_along_kernel<Stage>;
            result.merge_along = merge_along<Stage>;
            result.along_state = &lifetime<state_t<Stage, simd::one_lane>>;
            if constexpr (Stage::reducer_type::may_stop) result.is_decided = is_decided<Stage>;
            if constexpr (!Total) {
                result.across = reduce_across_kernel<Stage>;
                result.merge_across = merge_across<Stage>;
                result.across_state = &lifetime<state_t<Stage, narrow>>;
            }
        } else if constexpr (Stage::kind == stage_kind::scan) {
            result.along = scan_along_kernel<Stage>;
            result.along_state = &lifetime<scan_state_t<Stage, simd::one_lane>>;
            if constexpr (scans_in_parts<Stage>) {
                result.merge_along = merge_scanned<Stage>;
                result.finish_scan = finish_scan_kernel<Stage>;
            }
            if constexpr (!Total) {
                result.across = scan_across_kernel<Stage>;
                result.across_state = &lifetime<scan_state_t<Stage, narrow>>;
            }
        } else if constexpr (Stage::is_rare) {
            result.along = small_map_kernel<Stage>;
        } else {
            result.along = map_kernel<Stage>;
            if constexpr (steps_evenly<Stage> && !is_copy<decltype(Stage::formula)> &&
                          Stage::types.narrowest >= 4)
                result.every_other = stencil_kernel<Stage, typename simd::widths<Stage>::middle, 2>;
        }
    }
    return result;
}();

/// Whether a tree has a generator, or a node that may add an indirection.
template <class N> inline constexpr bool may_be_indirect = false;
template <node N>
inline constexpr bool may_be_indirect<N> =
    census_of<N>.has(node_kind::index) || census_of<N>.has(node_kind::gather) ||
    census_of<N>.has(node_kind::pad) || census_of<N>.has(node_kind::reshape);

struct backend {
    template <class T> static const element_routines* element() { return &routines<movable_t<T>>; }
    template <class Stage, class N> static constexpr const stage_kernels* stage() {
        constexpr bool is_total = [] {
            if constexpr (Stage::reduces) return N::is_total;
            else if constexpr (Stage::kind == stage_kind::scan) return rank_v<N> <= 1;
            else return false;
        }();
        return &kernels<Stage, is_total, 0, may_be_indirect<N>>;
    }
    static const shift_passes* shifts() {
        static constexpr shift_routines all{
            {tile_with_halos, plan_patches}, share_prefetching, run_patches};
        return &all;
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
