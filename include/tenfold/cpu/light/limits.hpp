// Which trees take the light way. Only types and shapes have a say.
#pragma once

#include <tenfold/cpu/tuning.hpp>
#include <tenfold/plan/lower.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

template <class N, class = children_t<N>> inline constexpr bool may_be_light = false;

/// Whether a tree has operands that the light way has to copy, as strides cannot express them.
constexpr bool copies_operands(census tree) {
    using enum node_kind;
    return tree.has(index) || tree.has(gather) || tree.has(pad) || tree.has(reshape);
}

/// A list of pieces has no type to follow, and a scalar kernel gives no positions. A gather under
/// a shape op would check indices that nobody reads.
template <class N, class... Cs>
inline constexpr bool may_be_light<N, type_list<Cs...>> = [] {
    using enum node_kind;
    if constexpr (N::tag == scan) {
        if (N::part != 0) return false;
    }
    if (N::tag == join && sizeof...(Cs) == 0) return false;
    if ((N::tag == reindex || N::tag == pad) && census_of<N>.has(gather)) return false;
    if constexpr (N::tag == gather) {
        if (census_of<std::remove_cvref_t<decltype(std::declval<N>().source())>>.has(gather))
            return false;
    }
    return std::is_trivially_copyable_v<value_t<N>> && alignof(value_t<N>) <= storage_alignment &&
           (may_be_light<Cs> && ...);
}();

/// Whether the walk of the light way finds all that the planner needs, so that no other is
/// compiled.
template <node X>
inline constexpr bool is_strided_tree = [] {
    using enum node_kind;
    return census_of<X>.has_only(operand, scalar, step, map, reduce, scan, reindex) &&
           census_of<X>.is_plain && !std::same_as<cuts_for<X>, step_cuts<>>;
}();

/// Whether the formula of a node's stage reads another stage.
template <class Cuts, node N> constexpr bool reads_stages() {
    return []<class... Cs>(type_list<Cs...>) {
        return ([] {
            if constexpr (is_stage(Cs::tag)) return true;
            else if constexpr (N::tag == node_kind::step) return reads_stages<Cuts, Cs>();
            else if constexpr (Cuts::template cuts<Cs, N>) return true;
            else return may_be_hoisted<Cuts, N, Cs>() || reads_stages<Cuts, Cs>();
        }() || ...);
    }(children_t<N>{});
}

/// Whether a tree is one stage that reads only memory. Then it needs no scratch, and at any size
/// the planner needs nothing but that stage.
template <node X>
inline constexpr bool is_one_stage =
    X::tag != node_kind::sealed && X::tag != node_kind::join && !copies_operands(census_of<X>) &&
    !reads_stages<typename cuts_for<X>::template inside<X>, X>();

/// Whether a node reduces a cheap formula over vectors, which reads no other stage, to one value.
template <node N>
inline constexpr bool reduces_vector = [] {
    using enum node_kind;
    constexpr census tree = census_of<N>;
    return N::tag == reduce && extents_t<N>::static_size == 1 && tree.rank == 1 &&
           tree.stages == 1 && !tree.is_slow &&
           tree.has_only(operand, scalar, step, map, reindex, gather, reduce);
}();

/// What storing so many elements weighs, where visiting one weighs 1.
template <class T> TENFOLD_INLINE constexpr index_t stored_weight(index_t count) {
    return least(count, index_t{INT32_MAX}) * index_t{sizeof(T)} *
           (elements_per_thread / stored_bytes);
}

/// The weight of the heaviest stage or copy in a tree, its own result aside. It is `unbounded`
/// where the light way would do work that the planner leaves out. A slow op may be stored for
/// several readers, so it counts as a stage, but not in the formula of a reduction.
template <bool IsReduced = false, node N> constexpr index_t weight_under(const N& n);

template <bool IsReduced = false, node N> constexpr index_t weight_of([[maybe_unused]] const N& n) {
    using enum node_kind;
    if constexpr (constexpr census tree = census_of<N>; tree.stages == 0 &&
                                                        !copies_operands(tree) && !tree.is_slow &&
                                                        !tree.shifts_steps) {
        return 0;
    } else if constexpr (N::tag == index) {
        index_t size = 1;
        for (int k = 0; k < rank_v<N>; ++k) size *= n.strides[k] != 0 ? shape_of(n)[k] : 1;
        return stored_weight<index_t>(size);
    } else if constexpr (N::tag == step || N::tag == reindex ||
                         (N::tag == map && (IsReduced || !contents_of<N>.slow))) {
        return weight_under<(IsReduced && N::tag == map && contents_of<N>.slow)>(n);
    } else {
        return most(weight_under(n), stored_weight<value_t<N>>(n.size()));
    }
}

template <bool IsReduced, node N> constexpr index_t weight_under([[maybe_unused]] const N& n) {
    using enum node_kind;
    if constexpr (N::tag == sealed) {
        return n.body.get()->weight;
    } else if constexpr (requires { n.children; }) {
        return n.children.unpack([&](const auto&... children) {
            index_t heaviest = N::tag == gather && n.empty() ? unbounded : 0;
            return ((heaviest = most(heaviest, weight_of<IsReduced>(children))), ...);
        });
    } else if constexpr (N::tag == step) {
        return weight_of(n.child);
    } else if constexpr (requires { n.child; }) {
        if (reduces_vector<N> && n.child.empty()) return 0;
        index_t below = weight_of<(N::tag == reduce && census_of<N>.is_slow)>(n.child);
        if constexpr (is_shifted_step<N>) // which may have a stage
            below = most(below, stored_weight<value_t<N>>(n.child.size()));
        if (n.child.empty() || n.empty()) return unbounded;
        constexpr census tree = census_of<N>;
        if constexpr (N::tag == reindex &&
                      tree.has_only(operand, scalar, index, step, map, reindex) && tree.has(index))
            return stored_weight<index_t>(n.size());
        else if constexpr (N::tag == reindex && (copies_operands(tree) || tree.sealed > 0))
            return n.child.size() / 4 > n.size() + few_elements ? unbounded : below;
        else return N::tag == reduce ? most(below, n.child.size()) : below;
    } else {
        if constexpr (N::tag == index) return weight_of(n);
        else return 0;
    }
}

/// The same for the result, which is not stored unless it is copied. Thin pieces of a join are
/// better interleaved.
template <node X> TENFOLD_INLINE index_t weight_of_result(const X& x) {
    using enum node_kind;
    if constexpr (X::tag == join)
        return most(weight_under(x), x.axis == rank_v<X> - 1 && shape_of(x)[x.axis] <= 4
                                         ? least(x.size(), index_t{INT32_MAX}) *
                                               (elements_per_thread / packed_elements)
                                         : 0);
    else if constexpr (constexpr census tree = census_of<X>; X::tag == map && tree.stages == 0 &&
                                                             !copies_operands(tree) &&
                                                             !tree.shifts_steps)
        return 0; // a slow op is stored only if it is repeated, and so is smaller
    else if constexpr (X::tag == map || X::tag == reduce || X::tag == scan) return weight_under(x);
    else return weight_of(x);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
