// random::permutation.
#pragma once

#include <tenfold/algorithm/eager.hpp>
#include <tenfold/ops/random.hpp>

/// @page random

namespace tenfold::random::inline TENFOLD_ABI {

/// A new tensor of 0, 1, ..., n - 1 in a random order. It is shuffled on the host under any policy.
/// @throws value_error if n is negative.
template <execution_policy Policy, detail::extent_like N>
auto permutation(const Policy& policy, key of, const N& n) {
    const auto places = detail::positions_in("permutation", detail::to_index(n));
    if constexpr (detail::host_policy<Policy>) {
        // Fisher and Yates's, from the inside out: element k starts as the place that k takes.
        auto result = tenfold::eval(policy, tenfold::cast<index_t>(detail::make_map(
                                                detail::below_fn{{{}, of}}, places,
                                                tenfold::cast<std::uint64_t>(places + 1))));
        index_t* const items = result.data();
        for (index_t k = 0, count = result.size(); k < count; ++k) {
            const index_t place = items[k];
            items[k] = items[place];
            items[place] = k;
        }
        return result;
    } else {
        return detail::copied_for(policy, random::permutation(seq, of, n));
    }
}

template <detail::extent_like N> auto permutation(key of, const N& n) {
    return random::permutation(seq, of, n);
}

} // namespace tenfold::random::inline TENFOLD_ABI
