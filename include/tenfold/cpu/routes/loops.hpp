// The inline route for few elements whose number is known only at run time: loops in the caller,
// where the compiler sees the scalars and which operands are the same.
#pragma once

#include <tenfold/cpu/kernels/lanes.hpp>
#include <tenfold/cpu/tuning.hpp>
#include <tenfold/plan/byte_range.hpp>
#include <tenfold/plan/lower.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// Steps on, so that the compiler keeps the loop scalar. Vectorised or as a memcpy, it would take
/// longer to start than to run.
TENFOLD_INLINE void step_singly(index_t& k) {
    ++k;
    __asm__ volatile("" :);
}

/// Reduces element(0), element(1) and so on, in order.
template <class Reducer, std::invocable<index_t> Element>
TENFOLD_INLINE typename Reducer::result_type reduce_in_order(const Reducer& reducer, index_t count,
                                                             Element element) {
    using input = typename Reducer::input_type;
    auto partial = reducer.start(input{});
    auto state = empty_state(reducer);
    constexpr bool is_one_chain = Reducer::chain >= inline_terms || Reducer::is_busy;
    for (index_t k = 0; k < count; step_singly(k)) {
        const input x = element(k);
        if constexpr (is_one_chain) {
            if (Reducer::needs_sample && k == 0) partial = reducer.start(x);
            partial = reducer.add(partial, x, k);
        } else {
            if constexpr (std::same_as<decltype(partial), input>) partial = x;
            else partial = reducer.add(reducer.start(x), x, 0);
            state = reducer.merge(state, reducer.widen(partial, coverage{1, k, 1}));
        }
    }
    return reducer.finish(is_one_chain ? reducer.widen(partial, coverage{count, 0, 1}) : state,
                          count);
}

/// The index in a node that an index in a shape that it is broadcast to stands for.
template <node N, index_t Rank>
TENFOLD_INLINE dims<rank_v<N>> own_index(const N& n, const array<index_t, Rank>& at) {
    dims<rank_v<N>> own;
    TENFOLD_UNROLL
    for (int k = 0; k < rank_v<N>; ++k) own[k] = shape_of(n)[k] == 1 ? 0 : at[k + Rank - rank_v<N>];
    return own;
}

template <node N, index_t Rank>
TENFOLD_INLINE index_t position_at(const N& n, const array<index_t, rank_v<N>>& strides,
                                   const array<index_t, Rank>& at) {
    index_t position = 0;
    TENFOLD_UNROLL
    for (int k = 0; k < rank_v<N>; ++k)
        position += at[k + Rank - rank_v<N>] * (shape_of(n)[k] == 1 ? 0 : strides[k]);
    return position;
}

/// A function from an index to the node's element there. Its reductions are computed now.
template <node N> TENFOLD_INLINE auto indexer(const N& n) {
    if constexpr (N::tag == node_kind::operand) {
        return [&](const auto& at) TENFOLD_ALWAYS_INLINE {
            return n.elements().first[position_at(n, n.elements().strides, at)];
        };
    } else if constexpr (N::tag == node_kind::scalar) {
        return [&](const auto&) TENFOLD_ALWAYS_INLINE { return n.value; };
    } else if constexpr (N::tag == node_kind::index) {
        return [&](const auto& at) TENFOLD_ALWAYS_INLINE { return position_at(n, n.strides, at); };
    } else if constexpr (N::tag == node_kind::step) {
        return indexer(n.child);
    } else if constexpr (N::tag == node_kind::map) {
        return n.children.unpack([&](const auto&... children) TENFOLD_ALWAYS_INLINE {
            auto each = [&n, ... args = indexer(children)](const auto& at)
                            TENFOLD_ALWAYS_INLINE -> value_t<N> { return n.function(args(at)...); };
            if constexpr (extents_t<N>::static_size != 1) return each;
            else
                return [value = each(dims<rank_v<N>>{})](const auto&)
                           TENFOLD_ALWAYS_INLINE { return value; };
        });
    } else if constexpr (N::tag == node_kind::reduce) {
        auto element = [of = indexer(n.child)](index_t k)
                           TENFOLD_ALWAYS_INLINE { return of(dims<1>{k}); };
        return [value = reduce_in_order(n.reducer, n.child.size(), element)](const auto&)
                   TENFOLD_ALWAYS_INLINE { return value; };
    } else if constexpr (N::tag == node_kind::gather) {
        return [&n, indices = indexer(n.indices()), source = indexer(n.source())](const auto& at)
                   TENFOLD_ALWAYS_INLINE {
                       auto from = n.map.source_of(own_index(n, at));
                       [[maybe_unused]] const index_t moved = n.range.checked(indices(at));
                       TENFOLD_UNROLL
                       for (int k = 0; k < rank_v<decltype(n.source())>; ++k)
                           from[k] += k == n.axis ? moved : 0;
                       return source(from);
                   };
    } else {
        return [&n, source = indexer(n.child)](const auto& at)
                   TENFOLD_ALWAYS_INLINE { return source(n.map.source_of(own_index(n, at))); };
    }
}

/// Whether the types let `Target = X` take these loops. A slow op is faster on packs however few
/// the elements are, and a large formula is not worth compiling again.
template <node Target, node X>
inline constexpr bool may_loop_inline = [] {
    using enum node_kind;
    constexpr census tree = census_of<X>;
    return tree.has_only(operand, scalar, index, step, map, reduce, gather, reindex) &&
           tree.nodes <= inline_nodes && tree.is_plain && !tree.is_slow && rank_v<Target> <= 2 &&
           tree.rank <= (tree.has(reduce) ? 1 : 2) && tree.is_total && tree.widest <= 16;
}();

/// Whether a kernel could not read some vector of a tree where it lies.
template <node N> TENFOLD_INLINE bool needs_packing(const N& n) {
    using enum node_kind;
    bool found = !census_of<N>.has_only(operand, scalar, step, map, reduce);
    for_each_node<operand>(n, [&]<class Leaf>([[maybe_unused]] const Leaf& leaf)
                                  TENFOLD_ALWAYS_INLINE {
                                      if constexpr (rank_v<Leaf> == 1)
                                          found = found || leaf.elements().strides[0] != 1;
                                  });
    return found;
}

/// The most elements that any reduction in a tree takes in.
template <node N> TENFOLD_INLINE index_t longest_reduction(const N& n) {
    index_t longest = 0;
    for_each_node<node_kind::reduce>(n, [&](const auto& each) TENFOLD_ALWAYS_INLINE {
        longest = most(most(longest, each.child.size()), longest_reduction(each.child));
    });
    return longest;
}

/// Whether going one by one is quickest. Neither addresses nor the policy have a say, as the order
/// of a sum is not a kernel's.
template <node Target, node X>
TENFOLD_INLINE bool suits_scalar_loop(const Target& destination, const X& x) {
    const index_t terms = longest_reduction(x), size = most(destination.size(), terms);
    TENFOLD_UNROLL
    for (int k = 0; k < rank_v<Target>; ++k)
        if (destination.strides[k] == 0) return false; // the planner refuses it
    if constexpr (rank_v<Target> == 2) return size <= few_in_a_matrix;
    else
        return size <= few_in_a_vector ||
               (destination.size() <= inline_strided && terms <= inline_terms &&
                (needs_packing(x) || needs_packing(destination)));
}

/// Whether each vector of an elementwise formula is the destination itself, or apart from it.
template <node Target, node X>
TENFOLD_INLINE bool may_store_at_once(const Target& destination, const X& x) {
    using enum node_kind;
    const auto reach = []<class N>(const N& n) TENFOLD_ALWAYS_INLINE {
        constexpr index_t size = sizeof(value_t<N>);
        return byte_range::of(n.first, size)
            .extended(rank_v<N> == 0 ? 0 : n.strides[0] * size, n.size());
    };
    const byte_range written = reach(destination);
    bool is_safe = true;
    if constexpr (rank_v<Target> != 1 ||
                  !census_of<X>.has_only(operand, scalar, index, step, map, reduce))
        return false;
    else
        for_each_node<operand>(x, [&]<class Leaf>(const Leaf& leaf) TENFOLD_ALWAYS_INLINE {
            if constexpr (rank_v<Leaf> == 1 && std::same_as<value_t<Leaf>, value_t<Target>>)
                if (leaf.elements().first == destination.first &&
                    leaf.size() == destination.size() &&
                    leaf.elements().strides == destination.strides)
                    return;
            is_safe = is_safe && !written.meets(reach(leaf.elements()));
        });
    return is_safe;
}

/// Unless it is safe not to, this computes everything before it stores anything.
template <node Target, node X>
TENFOLD_INLINE void run_scalar_loop(const Target& destination, const X& x) {
    auto element = indexer(x);
    if constexpr (rank_v<Target> == 0) {
        *destination.first = element(dims<0>{});
    } else {
        using T = value_t<Target>;
        constexpr int last = rank_v<Target> - 1;
        const index_t rows = last == 0 ? 1 : shape_of(destination)[0],
                      columns = shape_of(destination)[last];
        alignas(T) std::byte room[sizeof(T) * (last == 0 ? inline_strided : few_in_a_matrix)];
        const T* held = reinterpret_cast<T*>(room);
        const bool at_once = may_store_at_once(destination, x);
        T* const to = at_once ? destination.first : reinterpret_cast<T*>(room);
        const index_t step = at_once ? destination.strides[0] : 1;
        for (index_t row = 0; row < rows; ++row) {
            TENFOLD_UNROLL_TWICE // or its speed would depend on where its few instructions fall
            for (index_t column = 0; column < columns; step_singly(column))
                new (to + row * columns + column * step) T(element(dims<2>{row, column}));
        }
        for (index_t row = 0; row < rows && !at_once; ++row)
            for (index_t column = 0; column < columns; step_singly(column))
                destination
                    .first[row * destination.strides[0] + column * destination.strides[last]] =
                    *held++;
    }
}

/// The same, left to the compiler to inline: g++ would optimise it anew at each level of forcing.
template <node Target, node X> inline void run_matrix_loop(const Target& destination, const X& x) {
    run_scalar_loop(destination, x);
}

template <class Width, bool Partial, class Stage>
TENFOLD_FLAT TENFOLD_FUSED void map_step(const Stage& code, const stream* inputs,
                                         typename Stage::type* output, index_t column,
                                         index_t live = Width::lanes) {
    lanes_at<Width, Partial> lanes{inputs, 0, column, static_cast<int>(live)};
    lanes.store(output, code.formula.template run<0>(lanes));
}

/// For an elementwise formula that is a line: see direct.hpp.
template <node Target, node X>
TENFOLD_INLINE void run_line_loop(const Target& destination, const X& x) {
    auto code = lower_map_stage<cuts_for<X>>(x);
    array<stream, decltype(code.formula)::operands> inputs;
    stream* next = inputs.begin();
    for_each_node<node_kind::operand>(x, [&]<class Leaf>(const Leaf& leaf) TENFOLD_ALWAYS_INLINE {
        *next++ = {leaf.elements().first, 0, extents_t<Leaf>::static_size == 1 ? 0 : 1};
    });
    using narrow = narrow_width_t<decltype(code)>;
    const index_t size = destination.size();
    if (size <= few_in_a_vector) {
        for (index_t column = 0; column < size; step_singly(column))
            map_step<simd::one_lane, false>(code, inputs.begin(), destination.first, column);
    } else {
        const index_t rest = size & (narrow::lanes - 1);
        for (index_t column = 0; column < size - rest; column += narrow::lanes)
            map_step<narrow, false>(code, inputs.begin(), destination.first, column);
        if (rest > 0)
            map_step<narrow, (narrow::lanes > 1)>(code, inputs.begin(), destination.first,
                                                  size - rest, rest);
    }
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
