// How an op keeps a formula: by value, marked as a step if it has a name, and sealed if the tree
// would grow too large.
#pragma once

#include <tenfold/expr/same.hpp>
#include <tenfold/expr/sealed.hpp>

#include <tuple>

namespace tenfold::detail::inline TENFOLD_ABI {

namespace abi_types {

/// A formula that had a name when it was used, or that windows read. Only those can be used twice.
template <node Child, bool UnderWindow = false>
struct [[nodiscard]] step_node : lazy<step_node<Child, UnderWindow>, node_kind::step,
                                      value_t<Child>, extents_t<Child>, memory_t<Child>> {
    using step_node::lazy::lazy;
    using step_node::lazy::operator=;

    Child child;

    TENFOLD_INLINE constexpr explicit step_node(const Child& named)
        : step_node::lazy(extents_of(named)), child(named) {}
    TENFOLD_INLINE constexpr explicit step_node(Child&& unnamed)
        : step_node::lazy(extents_of(unnamed)), child(std::move(unnamed)) {}
};

} // namespace abi_types

template <class Child> inline constexpr bool is_under_window<step_node<Child, true>> = true;

template <node N> TENFOLD_INLINE constexpr const auto& unmarked(const N& n) {
    if constexpr (N::tag == node_kind::step) return n.child;
    else return n; // NOLINT(bugprone-return-const-ref-from-parameter): used while n lives
}
template <node N> using unmarked_t = std::remove_cvref_t<decltype(unmarked(std::declval<N>()))>;

/// Static trees in which no node has more elements than this are unrolled.
inline constexpr index_t unrolled_elements = 64; // no more than TENFOLD_UNROLL unrolls
constexpr bool is_unrolled(census tree) {
    return tree.largest <= unrolled_elements && tree.sealed == 0;
}

inline constexpr int lowest_node_limit = 48;

/// The nodes that an op's operands may have together. Sealing costs an allocation and a stage, so
/// the limit is higher where a stage is dearer: beside unrolled code, and as a launch on a GPU.
template <class Memory> constexpr int node_limit([[maybe_unused]] census tree) {
#ifdef __CUDACC__ // a generator's back end is not known yet
    if (std::same_as<Memory, any_memory>) return INT32_MAX;
#endif
    if (std::same_as<Memory, sharded_memory>) return INT32_MAX; // its type is needed to localise it
    if (!std::same_as<Memory, host_memory> &&
        !std::same_as<Memory, any_memory>) // these three take the most of a kernel's parameters
        return tree.has(node_kind::pad) || tree.has(node_kind::reshape) ||
                       tree.has(node_kind::gather)
                   ? lowest_node_limit
                   : 96;
    return is_unrolled(tree) ? 256 : lowest_node_limit;
}

/// Where the parts of a formula of these operands are stored. Generators alone are the host's, as
/// is what stands beside shards.
template <expression... Xs>
using stored_memory_t = std::conditional_t<goes_with<joint_memory_t<Xs...>, sharded_memory>,
                                           host_memory, joint_memory_t<Xs...>>;

template <node N, class Memory> using sealed_t = sealed_node<value_t<N>, extents_t<N>, Memory>;

/// Whether the argument `X&&` is a step, or becomes one.
template <class X, class N = std::remove_cvref_t<X>>
inline constexpr bool is_step =
    N::tag == node_kind::step ||
    (std::is_lvalue_reference_v<X> && contents_of<N>.computes && !sharded<N>);

/// The ops in the formula of a node, short of its stages and of the steps that have one.
template <class N, class = children_t<N>> inline constexpr int own_ops = 0;

/// Whether a step is so little work that each use may as well do it again. Passing a temporary by
/// reference makes many such steps.
template <node Step>
inline constexpr bool is_slight = own_ops<Step> <= 1 && !contents_of<Step>.costly &&
                                  !contents_of<Step>.pads && !is_under_window<Step>;

template <class N, class... Cs>
    requires(!is_stage(N::tag))
inline constexpr int own_ops<N, type_list<Cs...>> =
    (int{N::tag == node_kind::map} + ... +
     (Cs::tag != node_kind::step || is_slight<Cs> ? own_ops<Cs> : 0));

template <class... Ts> using only_t = std::tuple_element_t<0, std::tuple<Ts...>>;

/// N with each step of more than Small nodes sealed, unless it is slight. A node that can take
/// other children names that type `with`.
template <class N, int Small, class Memory, class Children = children_t<N>>
struct shrunk : std::type_identity<N> {};
template <class N, int Small, class Memory, class... Cs>
    requires(census_of<N>.nodes > Small && requires { typename N::template with<Cs...>; })
struct shrunk<N, Small, Memory, type_list<Cs...>>
    : std::type_identity<typename N::template with<typename shrunk<Cs, Small, Memory>::type...>> {};
template <class N, bool UnderWindow, int Small, class Memory, class Children>
    requires(census_of<N>.nodes > Small)
struct shrunk<step_node<N, UnderWindow>, Small, Memory, Children>
    : std::type_identity<sealed_t<N, Memory>> {};
template <class N, int Small, class Memory, class Children>
    requires(census_of<N>.nodes > Small && is_slight<step_node<N>>)
struct shrunk<step_node<N, false>, Small, Memory, Children>
    : std::type_identity<step_node<typename shrunk<N, Small, Memory>::type>> {};

template <class X, class N = std::remove_cvref_t<X>>
using marked_t = std::conditional_t<is_step<X> && N::tag != node_kind::step, step_node<N>, N>;

template <node N> constexpr bool seals_step() {
    if constexpr (N::tag != node_kind::step || census_of<N>.sealed == 0) return false;
    else return !is_slight<N>;
}

/// The node that keeps X, one of the operands Xs of an op. If those are too large, their steps are
/// sealed, since each is a stage of a large formula anyway, and failing that the operands
/// themselves.
template <class X, class... Xs> constexpr auto choose_kept() {
    constexpr census all = (census_of<std::remove_cvref_t<Xs>> + ...);
    constexpr int limit = node_limit<joint_memory_t<Xs...>>(all);
    using memory = stored_memory_t<Xs...>;
    if constexpr (seals_step<marked_t<X>>()) { // or each copy would count several owners
        return std::type_identity<sealed_t<marked_t<X>, memory>>{};
    } else if constexpr (all.nodes <= limit && all.sealed == 0) {
        return std::type_identity<marked_t<X>>{};
    } else {
        using smaller = typename shrunk<marked_t<X>, limit / 6, memory>::type;
        constexpr int left =
            (census_of<typename shrunk<marked_t<Xs>, limit / 6, memory>::type>.nodes + ...);
        if constexpr (left > limit &&
                      census_of<smaller>.nodes > most(limit / int{sizeof...(Xs)}, 4))
            return std::type_identity<sealed_t<smaller, memory>>{};
        else return std::type_identity<smaller>{};
    }
}
template <class X, class... Xs> using kept_t = typename decltype(choose_kept<X, Xs...>())::type;

/// Whether keeping X takes no more than a copy and perhaps a mark.
template <class X, class... Xs>
concept is_kept_whole = ((census_of<std::remove_cvref_t<Xs>>.nodes + ...) <= lowest_node_limit &&
                         (census_of<std::remove_cvref_t<Xs>>.sealed + ...) == 0) ||
                        std::same_as<kept_t<X, Xs...>, marked_t<X>>;

/// Converts the operands of one op to the nodes that keep them. Equal steps share one body.
class sealer {
  public:
    template <node... Xs> constexpr explicit sealer(const Xs&... operands) {
        (for_each_node<node_kind::sealed>(operands, [&](const auto& part) { note(part.body); }),
         ...);
    }

    template <node Kept, node X> constexpr Kept keep(X&& x) {
        using given = std::remove_cvref_t<X>;
        if constexpr (std::same_as<Kept, given>) {
            return Kept(std::forward<X>(x));
        } else if constexpr (Kept::tag == node_kind::step && given::tag == node_kind::step) {
            return Kept(keep<decltype(Kept::child)>(std::forward<X>(x).child));
        } else if constexpr (Kept::tag == node_kind::step) {
            return Kept(keep<decltype(Kept::child)>(std::forward<X>(x)));
        } else if constexpr (Kept::tag == node_kind::sealed && given::tag == node_kind::step) {
            return keep<Kept>(std::forward<X>(x).child);
        } else if constexpr (Kept::tag == node_kind::sealed) {
            const auto extents = extents_of(x);
            for (sealed_body* body : std::span(seen_.begin(), seen_.begin() + count_))
                if (body->type == &type_tag<given> &&
                    same_tree(x, *static_cast<const given*>(body->tree)))
                    return Kept(extents, {body, false});
            return Kept(extents, note(seal<memory_t<Kept>>(std::forward<X>(x))));
        } else if constexpr (Kept::tag == node_kind::map) {
            return
                [&]<int... Is, class... Cs>(std::integer_sequence<int, Is...>, type_list<Cs...>) {
                    return Kept{x.function,
                                keep<Cs>(static_cast<like_t<X, decltype(slot<Is>(x.children))>>(
                                    slot<Is>(x.children)))...};
                }(typename decltype(x.children)::indices{}, children_t<Kept>{});
        } else {
            // NOLINTNEXTLINE(bugprone-use-after-move): `over` does not read the child
            return x.over(keep<decltype(Kept::child)>(std::forward<X>(x).child));
        }
    }

  private:
    /// A member of an X, which may be moved from if the X may.
    template <class X, class Member>
    using like_t =
        std::conditional_t<std::is_reference_v<X>, Member, std::remove_reference_t<Member>&&>;

    array<sealed_body*, 8> seen_{};
    int count_ = 0;

    template <class Pointer> constexpr Pointer&& note(Pointer&& body) {
        if (!std::is_constant_evaluated() && count_ < 8) seen_[count_++] = body.get();
        return std::forward<Pointer>(body);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
