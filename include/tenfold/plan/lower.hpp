// Lowering, at compile time: cuts an expression tree into the stages of a program.
#pragma once

#include <tenfold/expr/reindex.hpp>
#include <tenfold/plan/program.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The types of a node's children.
template <node N> constexpr auto children_of() {
    if constexpr (requires { &N::children; })
        return []<class Indices, class... Cs>(const indexed_tuple<Indices, Cs...>*) {
            return type_list<Cs...>{};
        }(static_cast<const decltype(N::children)*>(nullptr));
    else if constexpr (requires { &N::child; }) return type_list<decltype(N::child)>{};
    else return type_list<>{};
}
template <node N> using children_t = decltype(children_of<N>());

template <node N, class Children = children_t<N>> inline constexpr contents contents_of{};
template <node N, class... Cs>
inline constexpr contents contents_of<N, type_list<Cs...>> = [] {
    if constexpr (N::tag == node_kind::reduce) return contents{.reduces = true};
    else if constexpr (is_stage(N::tag)) return contents{.reads_elements = true};
    else if constexpr (N::tag == node_kind::map)
        return (contents{.computes = true, .costly = decltype(N::function)::costly} | ... |
                contents_of<Cs>);
    else
        return (contents{.reads_elements = N::tag == node_kind::operand ||
                                           N::tag == node_kind::index ||
                                           N::tag == node_kind::gather} |
                ... | contents_of<Cs>);
}();

/// How often the type Part occurs in a tree: everywhere if Deep, else outside its stages.
template <class Part, bool Deep, node N, class Children = children_t<N>>
inline constexpr int occurrences = 0;
template <class Part, bool Deep, node N, class... Cs>
inline constexpr int occurrences<Part, Deep, N, type_list<Cs...>> = [] {
    if constexpr (std::same_as<Part, N>) return 1;
    else if constexpr (!Deep && is_stage(N::tag)) return 0;
    else return (occurrences<Part, Deep, Cs> + ... + 0);
}();

/// Whether the types show that Child is repeated along some axis of Parent.
template <node Child, node Parent> constexpr bool is_broadcast() {
    for (int k = 0; k < rank_v<Parent>; ++k)
        if (padded_extent(extents_t<Child>::statics, rank_v<Parent>, k) == 1 &&
            extents_t<Parent>::statics[k] != 1)
            return true;
    return false;
}

/// Stands for several expressions as one Root, so that a subtree is cut alike in all of them.
template <node... Xs>
struct forest : lazy<forest<Xs...>, node_kind::map, bool, extents<>, any_memory> {
    tuple<Xs...> children;
};

/// Cuts only where it must.
struct minimal_cuts {
    template <node Child, node Parent> static constexpr bool cuts = false;
    template <node Top> using inside = minimal_cuts;
};

/// Also gives a stage to elementwise work that would otherwise be repeated. The stage being lowered
/// has the formula Top, and occurs Copies times in the whole expression, Root.
template <node Root, node Top = Root, int Copies = 1> struct sharing_cuts {
    template <node Child, node Parent> static constexpr bool should_cut() {
        constexpr contents child = contents_of<Child>;
        if constexpr (!child.computes) return false;
        // Work on statistics alone, such as sqrt(mean + eps), leaves the loop over the elements.
        else if constexpr (child.reduces && !child.reads_elements &&
                           contents_of<Parent>.reads_elements)
            return true;
        else if constexpr (!child.costly) return false;
        else if constexpr (Parent::tag == node_kind::map && is_broadcast<Child, Parent>())
            return true;
        // A subtree that other stages hold too, such as the exp of a softmax.
        else return occurrences<Child, true, Root> > Copies * occurrences<Child, false, Top>;
    }
    template <node Child, node Parent> static constexpr bool cuts = should_cut<Child, Parent>();

    template <node N> static constexpr auto enter() {
        constexpr int copies = most(occurrences<N, true, Root>, 1);
        if constexpr (N::tag == node_kind::reduce || N::tag == node_kind::scan)
            return sharing_cuts<Root, decltype(N::child), copies>{};
        else return sharing_cuts<Root, N, copies>{};
    }
    template <node N> using inside = decltype(enter<N>());
};

/// Under a shape op nothing elementwise is cut: the stage would compute elements that nobody reads.
template <class Cuts> struct suspended_cuts {
    template <node Child, node Parent> static constexpr bool cuts = false;
    template <node Top> using inside = typename Cuts::template inside<Top>;
};

/// A reducer or a scanner, in the back end's own form if it has one.
template <class Cuts, class Accumulator>
TENFOLD_INLINE auto lower_accumulator(const Accumulator& accumulator) {
    if constexpr (requires { Cuts::form_of(accumulator); }) return Cuts::form_of(accumulator);
    else return accumulator;
}

template <class Cuts, node N> TENFOLD_INLINE auto lower_stage(const N& n);
template <class Cuts, node Parent, node Child> TENFOLD_INLINE auto lower_child(const Child& child);

/// The formula that reads a node's value from a stage of its own.
template <class Cuts, node N> TENFOLD_INLINE auto lower_as_stage(const N& n) {
    return stage_read<decltype(lower_stage<Cuts>(n)), value_t<N>>{{}, lower_stage<Cuts>(n)};
}

/// The formula for a node.
template <class Cuts, node N> TENFOLD_INLINE auto lower_formula([[maybe_unused]] const N& n) {
    if constexpr (N::tag == node_kind::operand || N::tag == node_kind::index) {
        return read<value_t<N>>{};
    } else if constexpr (N::tag == node_kind::scalar) {
        return constant<value_t<N>>{n.value};
    } else if constexpr (is_stage(N::tag)) {
        return lower_as_stage<Cuts>(n);
    } else if constexpr (N::tag == node_kind::gather) {
        // The indices must be in memory before the kernel runs.
        auto indices = [&] {
            auto direct = lower_formula<suspended_cuts<Cuts>>(n.indices());
            if constexpr (std::derived_from<decltype(direct), read<index_t>>) return direct;
            else return lower_as_stage<Cuts>(n.indices());
        }();
        auto source = lower_formula<suspended_cuts<Cuts>>(n.source());
        return looked_up<decltype(indices), decltype(source)>{indices, source};
    } else if constexpr (N::tag == node_kind::map) {
        return n.children.unpack([&](const auto&... children) TENFOLD_ALWAYS_INLINE {
            return call<value_t<N>, decltype(N::function),
                        decltype(lower_child<Cuts, N>(children))...>{
                n.function, {{lower_child<Cuts, N>(children)}...}};
        });
    } else {
        return lower_formula<suspended_cuts<Cuts>>(n.child);
    }
}

template <class Cuts, node Parent, node Child> TENFOLD_INLINE auto lower_child(const Child& child) {
    if constexpr (Cuts::template cuts<Child, Parent>) return lower_as_stage<Cuts>(child);
    else return lower_formula<Cuts>(child);
}

template <class Cuts, node N> TENFOLD_INLINE auto lower_map_stage(const N& n) {
    return map_stage<decltype(lower_formula<Cuts>(n))>{{}, lower_formula<Cuts>(n)};
}

/// The stage that computes a node, with the stages that it reads inside it.
template <class Cuts, node N> TENFOLD_INLINE auto lower_stage(const N& n) {
    using inner = typename Cuts::template inside<N>;
    if constexpr (N::tag == node_kind::reduce) {
        using formula = decltype(lower_child<inner, N>(n.child));
        return reduce_stage<decltype(lower_accumulator<inner>(n.reducer)), formula>{
            {}, lower_accumulator<inner>(n.reducer), lower_child<inner, N>(n.child)};
    } else if constexpr (N::tag == node_kind::scan) {
        using formula = decltype(lower_child<inner, N>(n.child));
        return scan_stage<decltype(lower_accumulator<inner>(n.scanner)), formula>{
            {}, lower_accumulator<inner>(n.scanner), lower_child<inner, N>(n.child)};
    } else if constexpr (N::tag != node_kind::join) {
        return lower_map_stage<inner>(n);
    } else if constexpr (requires { n.children; }) {
        return n.children.unpack([](const auto&... pieces) {
            using cuts = suspended_cuts<inner>; // a tile reads only a part of a piece
            return join_stage<value_t<N>, decltype(lower_map_stage<cuts>(pieces))...>{
                {}, {{lower_map_stage<cuts>(pieces)}...}};
        });
    } else {
        return join_stage<value_t<N>, map_stage<read<value_t<N>>>>{};
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI
