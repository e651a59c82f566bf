// Whether two parts of a formula are certain to have the same value.
#pragma once

#include <tenfold/expr/tree.hpp>

#include <cstring>

namespace tenfold::detail::inline TENFOLD_ABI {

struct elementwise_op;

/// Whether two parameters of a formula are certain to act alike.
template <class T> bool interchangeable([[maybe_unused]] const T& a, [[maybe_unused]] const T& b) {
    if constexpr (std::is_empty_v<T>) return true;
    else if constexpr (std::derived_from<T, elementwise_op>) return a == b;
    // Bits, since 0.0 == -0.0, and a user's == may ignore part of a number.
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): unequal padding only prevents sharing
    else if constexpr (std::is_trivially_copyable_v<T>) return std::memcmp(&a, &b, sizeof(T)) == 0;
    else return false;
}

/// Compares two reducers, or two scanners.
template <class Accumulator>
bool same_parameters([[maybe_unused]] const Accumulator& a, [[maybe_unused]] const Accumulator& b) {
    if constexpr (std::is_empty_v<Accumulator>) return true;
    else
        return a.parameters().unpack([&](const auto&... ours) {
            return b.parameters().unpack(
                [&](const auto&... theirs) { return (interchangeable(ours, theirs) && ...); });
        });
}

/// Its address names a type, without RTTI.
template <class T> inline char type_tag = 0;

template <node N> inline bool same_tree(const N& a, const N& b);

template <int... Is, class... Ns>
bool same_tree(const indexed_tuple<std::integer_sequence<int, Is...>, Ns...>& a,
               const indexed_tuple<std::integer_sequence<int, Is...>, Ns...>& b) {
    return (same_tree(slot<Is>(a), slot<Is>(b)) && ...);
}

template <node N> inline bool same_tree(const N& a, const N& b) {
    using enum node_kind;
    if constexpr (N::tag == sealed) return a.body.get() == b.body.get();
    else if constexpr (N::tag == scalar) return interchangeable(a.value, b.value);
    else if constexpr (N::tag == step) return same_tree(a.child, b.child);
    else if constexpr (N::tag == map)
        return same_tree(a.children, b.children) && interchangeable(a.function, b.function);
    else if (shape_of(a) != shape_of(b)) return false;
    else if constexpr (N::tag == operand)
        return a.elements().first == b.elements().first &&
               a.elements().strides == b.elements().strides;
    else if constexpr (N::tag == index) return a.strides == b.strides;
    else if constexpr (N::tag == gather)
        return a.axis == b.axis && a.map == b.map && same_tree(a.children, b.children);
    else if constexpr (requires { a.pieces; }) return a.pieces.data() == b.pieces.data();
    else if constexpr (N::tag == join) return a.axis == b.axis && same_tree(a.children, b.children);
    else if (!same_tree(a.child, b.child)) return false;
    else if constexpr (N::tag == reduce)
        return a.axes() == b.axes() && same_parameters(a.reducer, b.reducer);
    else if constexpr (N::tag == scan)
        return a.along == b.along && same_parameters(a.scanner, b.scanner);
    else if constexpr (N::tag == reindex) return a.map == b.map;
    else if constexpr (N::tag == pad) return a.start == b.start && a.ends == b.ends;
    else return true;
}

} // namespace tenfold::detail::inline TENFOLD_ABI
