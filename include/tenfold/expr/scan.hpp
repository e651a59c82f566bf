// The scan node, and what it asks of a scanner.
#pragma once

#include <tenfold/expr/leaves.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// The base of every scanner, which works on single values and packs alike. It needs no identity.
///
///     start(x, k)               the state of the one element at position k
///     combine(earlier, later)   not always commutative
///     combine_few(...)          optional: a quicker one, for the elements of one pack
///     finish(state)             the result
template <class Input, class Result> struct scanner_base {
    using input_type = Input;
    using result_type = Result;

    static constexpr bool takes_packs = true;
    /// If not, `later` is always one element. Then it must not regroup either.
    static constexpr bool is_associative = true;
    /// Whether neighbours may be combined in a tree, within a pack. If not, they go one by one, and
    /// the scanner may offer `is_unmoved(state, pack)` to skip a pack.
    static constexpr bool regroups = true;
    /// Whether it has a second result, `position(state)`.
    static constexpr bool indexed = false;
};

/// Part 0 of a scan is its values, and part 1 their positions.
template <class Scanner, int Part>
using scan_result_t = std::conditional_t<Part == 0, typename Scanner::result_type, index_t>;

namespace abi_types {

template <class Key, node Child, int Part>
struct [[nodiscard]] basic_scan_node
    : lazy<basic_scan_node<Key, Child, Part>, node_kind::scan,
           scan_result_t<typename Key::type, Part>, extents_t<Child>, memory_t<Child>> {
    using scanner_type = typename Key::type;
    using basic_scan_node::lazy::lazy;
    using basic_scan_node::lazy::operator=;

    static constexpr int part = Part;

    const char* name;
    scanner_type scanner;
    Child child;
    axis_set along; ///< one axis, or none at rank 0

    constexpr basic_scan_node(const char* op, scanner_type s, Child&& operand, axis_set axis)
        : basic_scan_node::lazy(extents_of(operand)), name(op), scanner(std::move(s)),
          child(std::move(operand)), along(axis) {}

    constexpr axis_set axes() const { return along; }
};

} // namespace abi_types

template <class Scanner, node Child, int Part>
using scan_node = basic_scan_node<key_of<Scanner>, Child, Part>;

template <int Part = 0, class Scanner, node Child, axis_like Axis>
constexpr auto make_scan(const char* op, Scanner scanner, Child child, const Axis& axis) {
    const axis_set along = checked_axis_set<rank_v<Child>>(op, axis);
    return scan_node<Scanner, Child, Part>(op, std::move(scanner), std::move(child), along);
}

} // namespace tenfold::detail::inline TENFOLD_ABI
