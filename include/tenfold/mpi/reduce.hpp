// A reduction over the sharded axis: each process reduces its rows to states, which MPI merges.
#pragma once

#include <tenfold/mpi/relay.hpp>

namespace tenfold::detail::sharding::inline TENFOLD_ABI {

/// A reducer that stops before `finish`.
template <class Reducer> struct unfinished_reducer : Reducer {
    using result_type = decltype(empty_state(std::declval<const Reducer&>()));
    static constexpr bool ends_with_partial = false;

    template <class S> TENFOLD_FUSED constexpr S finish(const S& state, index_t) const {
        return state;
    }
};

/// The states of reduction `n` over some rows of its operand. The type does not tell keepdims, so
/// that reductions which differ only in that can be shared.
template <node N, node Rows> auto states_of(const N& n, Rows rows) {
    using reducer = unfinished_reducer<decltype(n.reducer)>;
    using kept = std::conditional_t<N::is_total, extents<>, dynamic_extents<rank_v<Rows>>>;
    constexpr axis_set all = axis_bit(rank_v<Rows>) - 1;
    return reduce_node<reducer, Rows, kept, dynamic_axes>(
        n.name, reducer{n.reducer}, std::move(rows), N::is_total ? all : n.axes());
}

/// The result of `n`, in row-major order, from the states of this process's rows.
template <execution_policy Local, node N, node States>
auto merged(collective_call& call, const Local& local, const N& n, const States& own,
            const split& by) {
    const auto& reducer = n.reducer;
    if constexpr (!N::reducer_type::is_associative) {
        if (by) {
            auto last = rows_like(own.child, 1);
            last = reducer.identity;
            relayed_scan(call, local, reducer.op, own.child, *by, last);
            return tenfold::eval(tenfold::reshape(last, last.size()));
        }
    }
    auto states = tenfold::eval(local, own);
    const std::span items(states.begin(), states.end());

    index_t in_a_row = 1;
    for (int k = 1; k < rank_v<decltype(n.child)>; ++k)
        if (contains(n.axes(), k)) in_a_row *= shape_of(n.child)[k];
    if (by) {
        if constexpr (decltype(n.reducer)::indexed)
            if (by->own().count() * in_a_row > 0)
                for (auto& state : items) state.at += by->own().begin * in_a_row;
        call.merge_all(items, [&](const auto& a, const auto& b) { return reducer.merge(a, b); });
    }

    const index_t count = all_rows(n.child).end * in_a_row;
    auto result = tenfold::empty<value_t<N>>(n.size());
    std::ranges::transform(items, result.begin(),
                           [&](const auto& state) { return reducer.finish(state, count); });
    return result;
}

} // namespace tenfold::detail::sharding::inline TENFOLD_ABI
