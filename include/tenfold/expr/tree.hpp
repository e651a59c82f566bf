// What the type of a tree shows, and a walk over its leaves.
#pragma once

#include <tenfold/expr/lazy.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// A function of a `boundary::outside` and a padded source, which has a `value` for outside. If the
/// source `is_empty`, it must not be evaluated.
template <class F>
concept fills_outside = requires(const F& f) { f.is_empty; };

/// What a subtree holds, down to its stages but not inside them.
struct contents {
    bool reads_elements = false;
    bool reduces = false;
    bool computes = false;
    bool costly = false;
    bool slow = false;   ///< costly, and not just an instruction or two
    bool opaque = false; ///< calls a user's function
    bool pads = false;
    bool has_windows = false; ///< over a step

    template <class F> static constexpr contents of_call() {
        return {.computes = true,
                .costly = F::costly,
                .slow = F::costly && !F::is_instruction,
                .opaque = F::is_opaque,
                .pads = fills_outside<F>};
    }
    friend constexpr contents operator|(contents a, contents b) {
        return {a.reads_elements || b.reads_elements,
                a.reduces || b.reduces,
                a.computes || b.computes,
                a.costly || b.costly,
                a.slow || b.slow,
                a.opaque || b.opaque,
                a.pads || b.pads,
                a.has_windows || b.has_windows};
    }
};

/// Where some shape is not static.
inline constexpr index_t unbounded = INT64_MAX;

/// What a whole tree holds.
struct census {
    int nodes = 0; ///< the marks of steps aside
    int sealed = 0;
    int stages = 0; ///< the nodes that always are one
    unsigned kinds = 0;
    int rank = 0;         ///< the highest
    index_t largest = 0;  ///< the most elements of any node, or `unbounded`
    bool is_plain = true; ///< every element type and op is trivially copyable
    bool is_slow = false; ///< some op is: see `contents`
    bool is_costly = false;
    index_t widest = 0; ///< the bytes of the largest element type
    bool shifts_steps = false;
    bool shifts_stages = false; ///< some shape op is above a stage

    constexpr bool has(node_kind kind) const { return (kinds >> static_cast<int>(kind) & 1U) != 0; }
    template <std::same_as<node_kind>... Kinds> constexpr bool has_only(Kinds... allowed) const {
        return (kinds & ~((1U << static_cast<int>(allowed)) | ...)) == 0;
    }
    friend constexpr census operator+(census a, census b) {
        return {a.nodes + b.nodes,
                a.sealed + b.sealed,
                a.stages + b.stages,
                a.kinds | b.kinds,
                most(a.rank, b.rank),
                most(a.largest, b.largest),
                a.is_plain && b.is_plain,
                a.is_slow || b.is_slow,
                a.is_costly || b.is_costly,
                most(a.widest, b.widest),
                a.shifts_steps || b.shifts_steps,
                a.shifts_stages || b.shifts_stages};
    }
};

template <class N> struct children_of : std::type_identity<type_list<>> {};
template <class N>
    requires requires { &N::child; }
struct children_of<N> : std::type_identity<type_list<decltype(N::child)>> {};
template <class N>
    requires requires { &N::children; }
struct children_of<N> : std::type_identity<typename decltype(N::children)::types> {};
template <node N> using children_t = typename children_of<N>::type;

/// Whether a node is a step that windows read, and so each element of it many times.
template <class N> inline constexpr bool is_under_window = false;

/// Whether a node is a slice, a flip, a pad or a window of a step.
template <class N> inline constexpr bool is_shifted_step = false;
template <class N>
    requires(N::tag == node_kind::reindex || N::tag == node_kind::pad)
inline constexpr bool is_shifted_step<N> =
    decltype(N::child)::tag == node_kind::step &&
    (rank_v<N> == rank_v<decltype(N::child)> || is_under_window<decltype(N::child)>);

template <class N, class... Cs> constexpr contents find_contents(type_list<Cs...>);
template <class N, class... Cs> constexpr census find_census(type_list<Cs...>);
template <node N> inline constexpr contents contents_of = find_contents<N>(children_t<N>{});
template <node N> inline constexpr census census_of = find_census<N>(children_t<N>{});

template <class N, class... Cs> constexpr contents find_contents(type_list<Cs...>) {
    if constexpr (is_stage(N::tag))
        return {.reads_elements = N::tag != node_kind::reduce,
                .reduces = N::tag == node_kind::reduce};
    else if constexpr (N::tag == node_kind::map)
        return (contents::of_call<decltype(N::function)>() | ... | contents_of<Cs>);
    else
        return (contents{.reads_elements = N::tag == node_kind::operand ||
                                           N::tag == node_kind::index ||
                                           N::tag == node_kind::gather,
                         .pads = N::tag == node_kind::pad,
                         .has_windows = is_under_window<N>} |
                ... | contents_of<Cs>);
}

template <class N> constexpr bool has_plain_op() {
    if constexpr (N::tag == node_kind::reduce)
        return std::is_trivially_copyable_v<typename N::reducer_type>;
    else if constexpr (N::tag == node_kind::scan)
        return std::is_trivially_copyable_v<typename N::scanner_type>;
    else if constexpr (N::tag == node_kind::map)
        return std::is_trivially_copyable_v<decltype(N::function)>;
    else return true;
}

template <class N, class... Cs> constexpr census find_census(type_list<Cs...>) {
    using shape = extents_t<N>;
    return (census{N::tag == node_kind::step ? 0 : 1, N::tag == node_kind::sealed ? 1 : 0,
                   is_stage(N::tag) ? 1 : 0, 1U << static_cast<int>(N::tag), shape::rank,
                   shape::is_static ? shape::static_size : unbounded,
                   std::is_trivially_copyable_v<value_t<N>> && has_plain_op<N>(),
                   contents_of<N>.slow, contents_of<N>.costly, sizeof(value_t<N>),
                   is_shifted_step<N>,
                   (N::tag == node_kind::reindex || N::tag == node_kind::reshape) &&
                       ((census_of<Cs>.stages > 0) || ...)} +
            ... + census_of<Cs>);
}

/// Calls f for each node of one kind, from left to right, and looks no further under it.
template <node_kind Kind, node N, class F>
TENFOLD_INLINE constexpr void for_each_node([[maybe_unused]] const N& n, [[maybe_unused]] F&& f) {
    if constexpr (N::tag == Kind) f(n);
    else if constexpr (!census_of<N>.has(Kind)) return;
    else if constexpr (requires { n.child; }) for_each_node<Kind>(n.child, f);
    else
        n.children.unpack([&](const auto&... children)
                              TENFOLD_ALWAYS_INLINE { (for_each_node<Kind>(children, f), ...); });
}

} // namespace tenfold::detail::inline TENFOLD_ABI
