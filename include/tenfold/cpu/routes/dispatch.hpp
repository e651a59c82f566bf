// Picks the first route that assignments can take: inline, direct or planned. Explaining goes the
// same way, so what is explained is what runs.
#pragma once

#include <tenfold/cpu/kernels/table.hpp>
#include <tenfold/cpu/routes/direct.hpp>
#include <tenfold/cpu/routes/loops.hpp>
#include <tenfold/cpu/routes/unrolled.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <node... Targets, node... Xs>
[[gnu::noinline]] void dispatch_planned(const action& how, const assignment<Targets, Xs>&... all) {
    stack_arena<stack_bytes> memory;
    graph g{memory};
    describe<backend, cuts_for<Xs...>>(g, all...);
    how.planned(how, g);
}

template <node... Targets, node... Xs>
TENFOLD_INLINE void dispatch_called(const action& how, const assignment<Targets, Xs>&... all) {
    constexpr census trees = ((census_of<Targets> + census_of<Xs>)+...);
    if constexpr (sizeof...(Xs) > 1) {
        if constexpr ((is_plain_line<Xs> && ...) && !(is_single<Targets> || ...))
            if (try_lines(how, all...)) return;
    } else if constexpr ((may_be_line<Xs> && ...) && (trees.rank <= 2 || trees.sealed > 0)) {
        // A higher rank is seldom small enough to repay compiling this.
        if (try_line(how, all...)) return;
    }
    dispatch_planned(how, all...);
}

template <bool Explains, node... Targets, node... Xs>
TENFOLD_INLINE constexpr void dispatch([[maybe_unused]] const action& how,
                                       [[maybe_unused]] const assignment<Targets, Xs>&... all) {
    constexpr census trees = ((census_of<Targets> + census_of<Xs>)+...);
    if constexpr (!is_unrolled(trees)) {
        if constexpr (trees.largest != unbounded && !Explains)
            if (std::is_constant_evaluated()) return run_unrolled(all...);
        dispatch_called(how, all...);
    } else if constexpr (Explains) {
        add_unplanned_stage(*how.into, "inline",
                            "small and static: unrolled inline, for the compiler to vectorise", 1);
    } else {
        run_unrolled(all...);
    }
}

/// A long line is left to threads, or to the kernel if that has to align its stores.
template <node Target>
TENFOLD_INLINE bool suits_line_loop(const action& how, const Target& destination) {
    const index_t size = destination.size();
    if (static_cast<std::size_t>(size) < aligned_columns) [[likely]]
        return true;
    return size < direct_elements && how.team.is_one(size) &&
           elements_before_line(destination.first) == 0;
}

template <bool Explains, node Target, node X>
    requires(may_loop_inline<Target, X> && !is_unrolled(census_of<Target> + census_of<X>))
TENFOLD_INLINE constexpr void dispatch(const action& how, const assignment<Target, X>& only) {
    const auto& [destination, x] = only;
    if constexpr ((census_of<Target> + census_of<X>).largest != unbounded && !Explains)
        if (std::is_constant_evaluated()) return run_unrolled(only);
    if constexpr (rank_v<Target> == 1 && !is_single<Target> && is_plain_line<X> &&
                  !contents_of<X>.costly) {
        if (const index_t size = destination.size();
            suits_line_loop(how, destination) && assigned_length(destination, x) > 0) {
            if constexpr (Explains) {
                const int lanes =
                    size <= few_in_a_vector ? 1 : narrow_width_t<stage_t<cuts_for<X>, X>>::lanes;
                return add_unplanned_stage(*how.into, "inline", block_text(1, size, lanes), lanes);
            } else {
                return run_line_loop(destination, x);
            }
        }
    }
    if (!suits_scalar_loop(destination, x)) {
        // Copies go on, so that the originals need no place in memory.
        dispatch_called(how, assignment<Target, X>{destination, X(x)});
    } else if constexpr (Explains) {
        dispatch_planned(how, only); // to learn whether it is overlap that needs the buffer
        const bool overlaps = how.into->copies_for_overlap;
        const bool at_once = rank_v<Target> == 0 || may_store_at_once(destination, x);
        *how.into = {.copies_for_overlap = overlaps, .text = ""};
        add_unplanned_stage(*how.into, "inline",
                            concatenate("few elements, one by one",
                                        at_once ? "" : ", through a buffer",
                                        overlaps ? " forced by overlap" : ""),
                            1);
    } else if constexpr (rank_v<Target> == 2) {
        run_matrix_loop(destination, x);
    } else {
        run_scalar_loop(destination, x);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
