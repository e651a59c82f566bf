// Sharding a tensor that every process has, and comparing with the result on one process.
#pragma once

#include "support/check.hpp"

#include <tenfold/mpi.hpp>

inline const auto& world() {
    static const auto all = ten::mpi::over(MPI_COMM_WORLD);
    return all;
}

/// The ways to cut: evenly, with all rows on the last process, and with the later shards shorter.
inline constexpr int cut_count = 3;

template <ten::expression X> auto spread(const X& whole, int cut = 0) {
    const index_t size = world().size(), rows = whole.extent(0);
    const auto start = [&](index_t k) {
        return cut == 0   ? rows * k / size
               : cut == 1 ? rows * (k / size)
                          : rows - rows * (size - k) * (size - k) / (size * size);
    };
    return ten::mpi::shard(
        world(), ten::eval(whole(slice(start(world().rank()), start(world().rank() + 1)))));
}

/// Whether all processes have the same bits.
template <ten::expression X> bool is_the_same_everywhere(const X& x) {
    auto first = x;
    const auto bytes = static_cast<int>(static_cast<std::size_t>(x.size()) * sizeof(*x.data()));
    MPI_Bcast(first.data(), bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
    return std::ranges::equal(std::as_bytes(std::span(first.begin(), first.end())),
                              std::as_bytes(std::span(x.begin(), x.end())));
}

/// Whether a formula gives the values of one process, however x is cut.
template <ten::expression X, class Formula> verdict agrees(const X& x, Formula formula) {
    const naive::array expected = to_naive(formula(x));
    for (int cut = 0; cut < cut_count; ++cut) {
        const auto got = gather(world(), formula(spread(x, cut)));
        verdict result = compare(to_naive(got), expected, 2e-5);
        if (!is_the_same_everywhere(got)) result = false;
        result.message() << " with cut " << cut;
        if (!result) return result;
    }
    return true;
}
#define CHECK_AGREES(whole, ...)                                                                   \
    BOOST_TEST(agrees(whole, [&](const auto& x) { return __VA_ARGS__; }))
