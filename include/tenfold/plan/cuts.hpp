// Which elementwise subtrees get a stage of their own. A set of rules has
//
//     cuts<Child, Parent>   whether Child does
//     inside<N>             the rules within the stage for node N
//     suspended             those under a shape op, where a stage might compute what nobody reads
//     nests                 whether a formula holds the stages under it, for its kernel to run
#pragma once

#include <tenfold/expr/map.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// How often the type Part occurs in a tree: everywhere if Deep, else outside its stages.
template <class Part, bool Deep, class N, class Children = typename children_of<N>::type>
inline constexpr int occurrences = 0;
template <class Part, bool Deep, class N, class... Cs>
inline constexpr int occurrences<Part, Deep, N, type_list<Cs...>> =
    std::same_as<Part, N>       ? 1
    : !Deep && is_stage(N::tag) ? 0
                                : (occurrences<Part, Deep, Cs> + ... + 0);

/// Stands for several expressions as one, so that a subtree is cut alike in all of them.
template <node... Xs>
struct forest : lazy<forest<Xs...>, node_kind::map, bool, extents<>, any_memory> {
    tuple<Xs...> children;
};

/// Whether the types show that Child would be computed again along some axis of Parent.
template <node Child, node Parent> constexpr bool is_repeated() {
    constexpr contents child = contents_of<Child>;
    // Work on statistics alone, such as sqrt(mean + eps), leaves the loop over the elements.
    bool repeats = child.reduces && !child.reads_elements && contents_of<Parent>.reads_elements;
    if constexpr (child.costly && Parent::tag == node_kind::map && rank_v<Parent> > 0)
        for (int k = 0; k < rank_v<Parent>; ++k)
            repeats =
                repeats || (padded_extent(extents_t<Child>::statics, rank_v<Parent>, k) == 1 &&
                            extents_t<Parent>::statics[k] != 1);
    return child.computes && repeats;
}

/// Cuts nothing until the next stage, where Cuts holds again.
template <class Cuts> struct suspended_cuts {
    static constexpr bool nests = false;
    template <node, node> static constexpr bool cuts = false;
    template <node N> using inside = typename Cuts::template inside<N>;
    using suspended = suspended_cuts;
};

/// For a tree with nothing costly. They name no root, so formulas share what is compiled for their
/// parts.
struct cheap_cuts {
    static constexpr bool nests = false;
    template <node Child, node Parent> static constexpr bool cuts = is_repeated<Child, Parent>();
    template <node> using inside = cheap_cuts;
    using suspended = suspended_cuts<cheap_cuts>;
};

/// For another tree that the types show whole. The stage being lowered has the formula Top, and
/// occurs Copies times in Root. A costly subtree that other stages hold too is cut, as a softmax's
/// exp is. Copies of a reduction's type need not be one stage, so a slow step is cut from those
/// too.
template <node Root, node Top = Root, int Copies = 1, bool HasLikes = false> struct sharing_cuts {
    template <node Part> static constexpr bool is_held_elsewhere() {
        if constexpr (!contents_of<Part>.costly) return false;
        else return occurrences<Part, true, Root> > Copies * occurrences<Part, false, Top>;
    }
    template <node N> static constexpr auto enter() {
        constexpr int copies = most(occurrences<N, true, Root>, 1);
        if constexpr (!census_of<N>.is_costly) return cheap_cuts{};
        else if constexpr (N::tag == node_kind::reduce || N::tag == node_kind::scan)
            return sharing_cuts<Root, decltype(N::child), copies, (copies > 1)>{};
        else return sharing_cuts<Root, N, copies>{};
    }

    static constexpr bool nests = false;
    template <node Child, node Parent>
    static constexpr bool cuts =
        is_repeated<Child, Parent>() || is_held_elsewhere<unmarked_t<Child>>() ||
        (HasLikes && Child::tag == node_kind::step && contents_of<Child>.slow &&
         !is_stage(unmarked_t<Child>::tag));
    template <node N> using inside = decltype(enter<N>());
    using suspended = suspended_cuts<sharing_cuts>;
};

/// Whether a node is a step that is worth a stage. Windows are not, which only repeat another's.
template <node N> constexpr bool is_stored_step() {
    if constexpr (N::tag != node_kind::step) return false;
    else
        return !is_slight<N> && (unmarked_t<N>::tag != node_kind::reindex ||
                                 !contents_of<unmarked_t<N>>.has_windows);
}

/// Whether a reduction would read a stage through a pad, which only an elementwise stage can
/// follow.
template <node Child, node Parent> constexpr bool is_padded_under() {
    if constexpr (Parent::tag != node_kind::reduce) return false;
    else
        return contents_of<Child>.pads && !contents_of<Child>.has_windows &&
               !Parent::reducer_type::multiplies;
}

/// For a tree with sealed parts, which may hold any of its steps too, or with steps that are too
/// much work to compute for each shift. Every step is cut, so that it has the same stage wherever
/// it is used. The planner then computes only what is read of it.
template <bool Suspended = false> struct step_cuts {
    static constexpr bool nests = false;
    template <node Child, node Parent>
    static constexpr bool cuts = is_stored_step<Child>() || is_padded_under<Child, Parent>() ||
                                 (!Suspended && is_repeated<Child, Parent>());
    template <node> using inside = step_cuts<>;
    using suspended = step_cuts<true>;
};

template <node... Xs> struct root_of : std::type_identity<forest<Xs...>> {};
template <node X> struct root_of<X> : std::type_identity<X> {};

/// How often a tree reads a step through a shift.
template <class Step, class N, class = children_t<N>> inline constexpr int shifted_reads = 0;
template <class Step, class N, class... Cs>
    requires(census_of<N>.shifts_steps)
inline constexpr int shifted_reads<Step, N, type_list<Cs...>> =
    ((is_shifted_step<N> && std::same_as<Cs, Step> ? 1 : shifted_reads<Step, Cs>)+...);

/// The nodes that cost as much as a store and some loads: a step that would compute more again for
/// its shifts has a stage. A costly op counts as that many, and a single cheap one as none.
inline constexpr int recomputed_nodes = 12;

template <node Root, node N = Root> constexpr bool recomputes_steps() {
    if constexpr (!census_of<N>.shifts_steps) {
        return false;
    } else {
        if constexpr (is_shifted_step<N>) {
            using step = decltype(N::child);
            constexpr int work = contents_of<step>.costly ? recomputed_nodes
                                 : own_ops<step> > 1      ? census_of<step>.nodes
                                                          : 0;
            if (is_under_window<step> || (shifted_reads<step, Root> - 1) * work >= recomputed_nodes)
                return true;
        }
        return []<class... Cs>(type_list<Cs...>) {
            return (recomputes_steps<Root, Cs>() || ...);
        }(children_t<N>{});
    }
}

template <node... Xs> constexpr bool cuts_steps() {
    if constexpr (constexpr census all = (census_of<Xs> + ...);
                  all.sealed != 0 || !all.shifts_steps)
        return all.sealed != 0;
    else return recomputes_steps<typename root_of<Xs...>::type>();
}

/// Whether a tree may read a stage through a shift, or anything through a pad.
template <class Cuts, node N>
inline constexpr bool has_shifts = census_of<N>.has(node_kind::pad) || census_of<N>.shifts_stages ||
                                   (census_of<N>.shifts_steps && std::same_as<Cuts, step_cuts<>>);

template <node... Xs>
using cuts_for =
    std::conditional_t<cuts_steps<Xs...>(), step_cuts<>,
                       std::conditional_t<(census_of<Xs>.is_costly || ...),
                                          sharing_cuts<typename root_of<Xs...>::type>, cheap_cuts>>;

} // namespace tenfold::detail::inline TENFOLD_ABI
