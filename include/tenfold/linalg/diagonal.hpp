// diagonal and trace as the Array API's linalg has them: over the last two axes, not the first.
#pragma once

#include <tenfold/ops/products.hpp>
#include <tenfold/ops/rearrange.hpp>

/// @page linalg

namespace tenfold::linalg::inline TENFOLD_ABI {

/// The lazy `ten::diagonal` over the last two axes, rather than the first.
template <expression X, detail::extent_like Offset = int>
constexpr auto diagonal(X&& x, Offset offset = 0) {
    return tenfold::diagonal(std::forward<X>(x), offset, -2, -1);
}

/// The lazy `ten::trace` over the last two axes, rather than the first.
/// @call trace(expression x, integer offset = 0, [dtype<T>])
template <expression X, detail::extent_like Offset = int,
          class T = detail::total_t<detail::value_t<X>>>
constexpr auto trace(X&& x, Offset offset = 0, dtype_t<T> type = {}) {
    if constexpr (detail::rank_v<X> == 0)
        return tenfold::cast<T>(tenfold::trace(std::forward<X>(x), offset));
    else return tenfold::sum(linalg::diagonal(std::forward<X>(x), offset), axis<-1>, type);
}

} // namespace tenfold::linalg::inline TENFOLD_ABI
