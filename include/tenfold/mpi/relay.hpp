// An op that is not associative, along the sharded axis: each process waits for the last row of the
// one before it.
#pragma once

#include <tenfold/mpi/collective.hpp>
#include <tenfold/mpi/tensor.hpp>
#include <tenfold/ops/folds.hpp>
#include <tenfold/ops/join.hpp>
#include <tenfold/tensor/factories.hpp>

namespace tenfold::detail::sharding::inline TENFOLD_ABI {

/// Returns a tensor that ends with this process's rows of the scan. `last` has the row that comes
/// before all others, or none; afterwards it has the last row of all.
template <execution_policy Local, class Op, node Rows, stored Last>
Last relayed_scan(collective_call& call, const Local& local, const Op& op, const Rows& rows,
                  const partition& by, Last& last) {
    using T = value_t<Rows>;
    static_assert(is_true<std::is_trivially_copyable_v<T>>,
                  "tenfold: only trivially copyable numbers can be sent between processes");
    const dynamic_extents<rank_v<Rows>> one_row(with_extent(shape_of(rows), 0, 1));
    Last scanned = last;
    for (std::size_t k = 0; k + 1 < by.offsets.size(); ++k) {
        if (by.offsets[k] == by.offsets[k + 1]) continue;
        if (std::cmp_equal(k, call.group.rank)) {
            tenfold::assign(local, scanned,
                            make_scan("scan", ordered_scanner<T, Op>{{{}, op}},
                                      tenfold::concat(last, rows, axis<0>), axis<0>));
            last = scanned(slice(-1, _));
        } else {
            last = Last(uninitialized_t{}, one_row);
        }
        call.broadcast(last.data(), last.size() * index_t{sizeof(T)}, static_cast<int>(k));
    }
    return scanned;
}

/// A tensor of some rows like those of x.
template <node X> auto rows_like(const X& x, index_t count) {
    return dynamic_tensor<value_t<X>, rank_v<X>>(
        uninitialized_t{}, dynamic_extents<rank_v<X>>(with_extent(shape_of(x), 0, count)));
}

} // namespace tenfold::detail::sharding::inline TENFOLD_ABI
