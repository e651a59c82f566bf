// An elementwise formula, or a reduction of all of one, skips the planner if its operands are all
// row-major with one shape.
#pragma once

#include <tenfold/cpu/block.hpp>
#include <tenfold/plan/lower.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

constexpr bool is_plain_node(node_kind tag) {
    return tag == node_kind::operand || tag == node_kind::scalar || tag == node_kind::map;
}

/// Whether a tree has only operands, scalars and elementwise ops.
template <node N, class Children = children_t<N>> inline constexpr bool is_plain_formula = false;
template <node N, class... Cs>
inline constexpr bool is_plain_formula<N, type_list<Cs...>> =
    (is_plain_node(N::tag) && ... && is_plain_formula<Cs>); // NOLINT(misc-redundant-expression)

template <node N> TENFOLD_INLINE bool is_row_major(const N& elements) {
    auto shape = shape_of(elements);
    auto wanted = row_major_strides(shape);
    bool dense = true;
    TENFOLD_UNROLL
    for (int k = 0; k < rank_v<N>; ++k)
        dense = dense && (elements.strides[k] == wanted[k] || shape[k] == 1);
    return dense;
}

/// Appends a tree's operands to `next`. Returns false unless each is row-major with `size`
/// elements, or has rank 0, and passes `is_safe`.
template <node N, class F>
TENFOLD_INLINE bool collect_streams([[maybe_unused]] const N& n, [[maybe_unused]] index_t size,
                                    [[maybe_unused]] const F& is_safe,
                                    [[maybe_unused]] stream*& next) {
    if constexpr (N::tag == node_kind::map) {
        return n.children.unpack([&](const auto&... children) TENFOLD_ALWAYS_INLINE {
            return (collect_streams(children, size, is_safe, next) && ...);
        });
    } else if constexpr (N::tag == node_kind::operand) {
        auto elements = n.elements();
        *next++ = {elements.first, 0, rank_v<N> == 0 ? 0 : 1};
        return (rank_v<N> == 0 || elements.size() == size) && is_row_major(elements) &&
               is_safe(elements);
    } else {
        return true;
    }
}

/// Whether `Target = X` may turn out to be a single row for a kernel.
template <node Target, node X> constexpr bool may_be_one_row() {
    if constexpr (X::tag == node_kind::reduce)
        return X::is_total && extents_t<Target>::static_size == 1 &&
               is_plain_formula<decltype(X::child)>;
    else return is_plain_formula<X>;
}

/// The operands of `destination = x` as one row each, if `is_valid`.
template <int Operands> struct contiguous_streams {
    array<stream, Operands> streams;
    index_t size;
    bool is_valid;

    template <node Target, node X>
    TENFOLD_INLINE contiguous_streams(const Target& destination, const X& x) {
        stream* next = streams.begin();
        if constexpr (X::tag == node_kind::reduce) {
            // The one result is stored last, so it may overlap anything.
            size = x.child.size();
            is_valid = collect_streams(x.child, size, [](const auto&) { return true; }, next);
        } else {
            size = destination.size();
            auto is_safe = [&]<class N>(const N& elements) TENFOLD_ALWAYS_INLINE {
                constexpr index_t written = sizeof(value_t<Target>), read = sizeof(value_t<N>);
                const index_t gap = address_of(elements.first) - address_of(destination.first);
                return gap >= size * written || -gap >= elements.size() * read ||
                       (gap == 0 && read == written && rank_v<N> > 0);
            };
            is_valid = is_row_major(destination) && collect_streams(x, size, is_safe, next);
        }
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
