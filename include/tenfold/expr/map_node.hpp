// The elementwise node: a function of operands that broadcast against each other.
#pragma once

#include <tenfold/core/broadcast.hpp>
#include <tenfold/expr/leaves.hpp>
#include <tenfold/simd/simd.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The base of every elementwise functor, which adds a `name` and a call operator that takes
/// single values and packs alike. It overrides whichever of these defaults does not suit it.
struct elementwise_op {
    /// Whether the op is worth computing once into a tile when its result is read several times.
    static constexpr bool costly = false;
    /// Whether a costly op is still only an instruction or two, as a division is.
    static constexpr bool is_instruction = false;
    /// Whether its cost is unknown, so that its values are stored rather than computed again.
    static constexpr bool is_opaque = false;
    /// Whether a C++ integer that does not fit the operands' type may wrap into it.
    static constexpr bool modular = false;
    /// Whether a C++ scalar counts as the nearest 16-bit float beside those, rather than as a
    /// float.
    static constexpr bool rounds_scalars = false;
    /// Whether the op has a meaning for complex numbers.
    static constexpr bool takes_complex = true;
    /// Whether the call operator takes packs of these types. If not, it is called lane by lane.
    template <class... Ts> static constexpr bool takes_packs = true;
    /// Whether that holds for packs of complex numbers too.
    static constexpr bool takes_complex_packs = false;
    /// The type that the operands are converted to, given the type that they promote to.
    template <class Promoted> using operand_type = Promoted;
};

template <class F, class... Ts>
concept runs_on_packs =
    F::template takes_packs<Ts...> && (F::takes_complex_packs || !(is_complex<Ts> || ...));

/// An op that is written in primitives that complex packs have.
template <std::derived_from<elementwise_op> Op = elementwise_op> struct on_complex_packs : Op {
    static constexpr bool takes_complex_packs = true;
};

/// An op whose integer results wrap.
struct modular_op : on_complex_packs<> {
    static constexpr bool modular = true;
};

/// An op that computes in floating point: integers give float.
struct floating_op : elementwise_op {
    static constexpr bool costly = true;
    template <class Promoted> using operand_type = floating_t<Promoted>;
};

struct floating_instruction : floating_op {
    static constexpr bool is_instruction = true;
};

/// An op of either kind that needs the order of real numbers.
template <std::derived_from<elementwise_op> Op = elementwise_op> struct on_reals : Op {
    static constexpr bool takes_complex = false;
};

template <class F, node... Children>
using map_result_t = std::remove_cvref_t<decltype(std::declval<const F&>()(
    std::declval<const value_t<Children>&>()...))>;

namespace abi_types {

template <class Key, node... Children>
struct [[nodiscard]] basic_map_node
    : lazy<basic_map_node<Key, Children...>, node_kind::map,
           map_result_t<typename Key::type, Children...>, broadcast_extents<extents_t<Children>...>,
           joint_memory_t<Children...>> {
    using function_type = typename Key::type;
    using basic_map_node::lazy::lazy;
    using basic_map_node::lazy::operator=;
    using extents_type = broadcast_extents<extents_t<Children>...>;

    [[no_unique_address]] function_type function;
    tuple<Children...> children;

    template <node... Cs>
    TENFOLD_INLINE constexpr basic_map_node(function_type f, Cs&&... operands)
        : basic_map_node::lazy(joint_extents(operands...)), function(std::move(f)),
          children{{Children(std::forward<Cs>(operands))}...} {}

    template <class... Cs> using with = basic_map_node<Key, Cs...>;

  private:
    template <node... Cs>
    static TENFOLD_INLINE constexpr extents_type
    joint_extents([[maybe_unused]] const Cs&... operands) {
        if constexpr ((extents_t<Children>::is_static && ...)) return {};
        // Single numbers have no say, and usually leave one operand.
        else if constexpr ((int{extents_t<Children>::static_size != 1} + ...) == 1 &&
                           ((extents_t<Children>::static_size != 1 &&
                             rank_v<Children> == extents_type::rank) ||
                            ...)) {
            extents_type result;
            (
                [&]() TENFOLD_ALWAYS_INLINE {
                    if constexpr (extents_t<Children>::static_size != 1)
                        result = extents_type(shape_of(operands));
                }(),
                ...);
            return result;
        } else
            return extents_type(
                broadcast_shapes<extents_type::rank>(function_type::name, shape_of(operands)...));
    }
};

} // namespace abi_types

template <class F, node... Children> using map_node = basic_map_node<key_of<F>, Children...>;

template <class... Extents> constexpr void require_broadcastable() {
    static_assert(is_true<broadcastable<Extents...>>,
                  "tenfold: the static shapes of the operands do not broadcast");
}

/// Applies `f` to nodes, each in its own type.
template <class F, node... Children>
TENFOLD_INLINE constexpr auto make_map(F f, Children&&... children) {
    require_broadcastable<extents_t<Children>...>();
    if constexpr ((is_kept_whole<Children, Children...> && ...)) {
        return map_node<F, marked_t<Children>...>(std::move(f),
                                                  std::forward<Children>(children)...);
    } else {
        sealer of(children...);
        return map_node<F, kept_t<Children, Children...>...>{
            std::move(f),
            of.keep<kept_t<Children, Children...>>(std::forward<Children>(children))...};
    }
}

template <class To> struct cast_fn : on_complex_packs<> {
    static constexpr const char* name = "cast";
    template <class P> TENFOLD_HD TENFOLD_FUSED constexpr auto operator()(const P& x) const {
        return simd::convert<To>(x);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
