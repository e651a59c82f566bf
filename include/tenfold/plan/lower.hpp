// Lowering, at compile time: from a node and a set of cuts to the code of its stage.
#pragma once

#include <tenfold/expr/reindex.hpp>
#include <tenfold/plan/cuts.hpp>
#include <tenfold/plan/program.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// A reducer or a scanner, in the back end's own form if it has one.
template <class Cuts, class Accumulator>
TENFOLD_INLINE auto lower_accumulator(const Accumulator& accumulator) {
    if constexpr (requires { Cuts::form_of(accumulator); }) return Cuts::form_of(accumulator);
    else return accumulator;
}

template <class Cuts, node N> TENFOLD_INLINE auto lower_stage(const N& n);
template <class Cuts, node N> TENFOLD_INLINE auto lower_formula(const N& n);

template <class Cuts, node N> using stage_t = decltype(lower_stage<Cuts>(std::declval<const N&>()));
template <class Cuts, node N>
using formula_t = decltype(lower_formula<Cuts>(std::declval<const N&>()));

/// The formula that reads a node's value from a stage of its own. Unless it nests, it says nothing
/// of that stage, so one kernel serves whatever is under it.
template <class Cuts, node N> TENFOLD_INLINE auto lower_result([[maybe_unused]] const N& n) {
    using reader = std::conditional_t<contents_of<N>.reads_elements, read<value_t<N>>,
                                      read_statistic<value_t<N>>>;
    if constexpr (!Cuts::nests || N::tag == node_kind::sealed) return reader{};
    else return stage_read<stage_t<Cuts, N>, reader>{{}, lower_stage<Cuts>(n)};
}

/// Whether Child is slow, and only the shapes will show if Parent repeats it.
template <class Cuts, node Parent, node Child> constexpr bool may_be_hoisted() {
    if constexpr (Parent::tag != node_kind::map || !contents_of<Child>.slow ||
                  std::same_as<Cuts, typename Cuts::suspended> ||
                  std::same_as<value_t<Child>, bool> || extents_t<Child>::is_static)
        return false;
    else
        return formula_t<Cuts, Child>::holds.slow && []<class... Cs>(type_list<Cs...>) {
            return (int{rank_v<Cs> > 0} + ...) > 1;
        }(children_t<Parent>{});
}

template <class Cuts, node Parent, node Child>
TENFOLD_INLINE auto lower_child([[maybe_unused]] const Parent& parent, const Child& child) {
    if constexpr (Cuts::template cuts<Child, Parent>) return lower_result<Cuts>(child);
    else if constexpr (may_be_hoisted<Cuts, Parent, Child>())
        return call<value_t<Child>, hoistable_fn, formula_t<Cuts, Child>>{
            {{}, child.size() < parent.size()}, {{lower_formula<Cuts>(child)}}};
    else return lower_formula<Cuts>(child);
}

template <class Cuts, node Parent, node Child>
using child_formula_t =
    decltype(lower_child<Cuts>(std::declval<const Parent&>(), std::declval<const Child&>()));

/// Whether a gather's indices are in memory with no stage of their own.
template <class Cuts, node Gather>
inline constexpr bool has_stored_indices = std::derived_from<
    child_formula_t<typename Cuts::suspended, Gather, typename Gather::indices_type>,
    read<index_t>>;

template <class Cuts, node N> TENFOLD_INLINE auto lower_formula([[maybe_unused]] const N& n) {
    using suspended = typename Cuts::suspended;
    if constexpr (N::tag == node_kind::operand || N::tag == node_kind::index) {
        return read<value_t<N>>{};
    } else if constexpr (N::tag == node_kind::scalar) {
        return literal<value_t<N>>{n.value};
    } else if constexpr (is_stage(N::tag)) {
        return lower_result<Cuts>(n);
    } else if constexpr (N::tag == node_kind::gather) {
        auto indices = [&] {
            if constexpr (has_stored_indices<Cuts, N>)
                return lower_child<suspended>(n, n.indices());
            else return lower_result<Cuts>(n.indices());
        }();
        auto source = lower_child<suspended>(n, n.source());
        return looked_up<decltype(indices), decltype(source)>{indices, source};
    } else if constexpr (N::tag == node_kind::map) {
        return n.children.unpack([&]<class... Cs>(const Cs&... children) TENFOLD_ALWAYS_INLINE {
            return call<value_t<N>, decltype(N::function), child_formula_t<Cuts, N, Cs>...>{
                n.function, {{lower_child<Cuts>(n, children)}...}};
        });
    } else if constexpr (N::tag == node_kind::step) {
        return lower_formula<Cuts>(n.child);
    } else {
        return lower_child<suspended>(n, n.child);
    }
}

template <class Cuts, bool Rare = false, node N> TENFOLD_INLINE auto lower_map_stage(const N& n) {
    return map_stage<formula_t<Cuts, N>, Rare>{{}, lower_formula<Cuts>(n)};
}

/// The stage of a reduction or a scan, under the rules within it.
template <class Cuts, node N> TENFOLD_INLINE auto lower_accumulation(const N& n) {
    using formula = child_formula_t<Cuts, N, decltype(n.child)>;
    if constexpr (N::tag == node_kind::reduce)
        return reduce_stage<decltype(lower_accumulator<Cuts>(n.reducer)), formula>{
            {}, lower_accumulator<Cuts>(n.reducer), lower_child<Cuts>(n, n.child)};
    else
        return scan_stage<decltype(lower_accumulator<Cuts>(n.scanner)), formula>{
            {}, lower_accumulator<Cuts>(n.scanner), lower_child<Cuts>(n, n.child)};
}

/// The stage that computes a node.
template <class Cuts, node N> TENFOLD_INLINE auto lower_stage(const N& n) {
    using inner = typename Cuts::template inside<N>;
    if constexpr (N::tag == node_kind::step) {
        return lower_stage<Cuts>(n.child);
    } else if constexpr (N::tag == node_kind::reduce || N::tag == node_kind::scan) {
        return lower_accumulation<inner>(n);
    } else if constexpr (N::tag != node_kind::join) {
        return lower_map_stage<inner>(n);
    } else if constexpr (requires { n.children; }) {
        return n.children.unpack([](const auto&... pieces) {
            using cuts = typename inner::suspended; // a tile reads only a part of a piece
            return join_stage<value_t<N>, decltype(lower_map_stage<cuts>(pieces))...>{
                {}, {{lower_map_stage<cuts>(pieces)}...}};
        });
    } else {
        return join_stage<value_t<N>, map_stage<read<value_t<N>>>>{};
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
