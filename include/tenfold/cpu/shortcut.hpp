// Elementwise formulas, and a reduction of all of one, need not even a graph if they are one block.
#pragma once

#include <tenfold/cpu/plane.hpp>
#include <tenfold/plan/describe.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

constexpr bool is_plain_node(node_kind tag) {
    return tag == node_kind::operand || tag == node_kind::scalar || tag == node_kind::map;
}

/// Whether a tree has only operands, scalars and elementwise ops.
template <node N, class Children = children_t<N>> inline constexpr bool is_plain_formula = false;
template <node N, class... Cs>
inline constexpr bool is_plain_formula<N, type_list<Cs...>> =
    (is_plain_node(N::tag) && ... && is_plain_formula<Cs>); // NOLINT(misc-redundant-expression)

template <class First, class... Rest> const First& first_of(const First& first, const Rest&...) {
    return first; // NOLINT(bugprone-return-const-ref-from-parameter): never a temporary
}

/// The inputs and then the outputs of a block.
template <int Rank, int Count> class block_operands {
  public:
    array<stream, Count> streams;

    template <node... Targets, node... Xs>
    TENFOLD_FLAT plane map(int lanes, const assignment<Targets, Xs>&... all) {
        const dims<Rank> shape = shape_of(first_of(all.destination...));
        if (((shape_of(all.destination) != shape) || ...)) return {};
        (collect(all.source), ...);
        (collect(all.destination), ...);
        return find(shape, 0, sizeof...(Xs), lanes);
    }

    /// Of a reduction to one value.
    template <node Target, node X>
    TENFOLD_FLAT plane reduce(int lanes, const Target& destination, const X& x) {
        if (x.child.empty()) {
            streams = {};
            streams[Count - 1].data = destination.first;
            return {1, 0};
        }
        collect(x.child);
        strides_[count_] = {};
        append(destination.first);
        return find(shape_of(x.child), axis_bit(Rank) - 1, 1, lanes);
    }

  private:
    array<laid_out, Count> layouts_;
    array<dims<Rank>, Count> strides_;
    int count_ = 0;

    template <class T> TENFOLD_FUSED void append(const T* data) {
        layouts_[count_] = {data, sizeof(T), strides_[count_].begin()};
        ++count_;
    }

    template <node N> TENFOLD_FUSED void collect([[maybe_unused]] const N& n) {
        if constexpr (N::tag == node_kind::map) {
            n.children.unpack([&](const auto&... children)
                                  TENFOLD_FUSED_LAMBDA { (collect(children), ...); });
        } else if constexpr (N::tag == node_kind::operand) {
            const auto& elements = n.elements();
            TENFOLD_UNROLL
            for (int k = 0; k < Rank; ++k) {
                const int own = rank_v<N> - 1 - k;
                strides_[count_][k] = own < 0 || shape_of(n)[own] == 1 ? 0 : elements.strides[own];
            }
            append(elements.first);
        }
    }

    TENFOLD_FUSED plane find(const dims<Rank>& shape, axis_set reduced, std::size_t outputs,
                             int lanes) {
        dims<Rank> from_last;
        TENFOLD_UNROLL
        for (int k = 0; k < Rank; ++k) from_last[k] = shape[Rank - 1 - k];
        return find_plane({Rank,
                           from_last.begin(),
                           reduced,
                           {layouts_.begin(), layouts_.end()},
                           outputs,
                           lanes,
                           true},
                          streams.begin());
    }
};

/// Appends the streams of a formula of rank 1 or 0. Returns false unless each vector is contiguous
/// with `size` elements, and no operand is overwritten before it is read.
template <node N, class T>
TENFOLD_INLINE bool collect_vectors([[maybe_unused]] const N& n, [[maybe_unused]] const T* output,
                                    [[maybe_unused]] index_t size, [[maybe_unused]] stream*& next) {
    if constexpr (N::tag == node_kind::map) {
        return n.children.unpack([&](const auto&... children) TENFOLD_ALWAYS_INLINE {
            return (collect_vectors(children, output, size, next) && ...);
        });
    } else if constexpr (N::tag == node_kind::operand) {
        constexpr index_t written = sizeof(T), read = sizeof(value_t<N>);
        auto elements = n.elements();
        *next++ = {elements.first, 0, rank_v<N>};
        if constexpr (rank_v<N> == 1)
            if (elements.size() != size || elements.strides[0] != 1) [[unlikely]]
                return false;
        // A forward loop may read from the element that it writes, or from any later one.
        const index_t behind = address_of(output) - address_of(elements.first);
        const index_t ahead = read == written && rank_v<N> == 1 ? 0 : size * written;
        if (static_cast<std::size_t>(behind + ahead - 1) <
            static_cast<std::size_t>(size * read + ahead - 1)) [[unlikely]]
            return false;
        return true;
    } else {
        return true;
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
