// An op that is neither associative nor commutative, and what it gives when taken in order.
#pragma once

#include "check.hpp"

struct hash_step {
    template <class P> TENFOLD_HD P operator()(P so_far, P x) const { return so_far * 31U + x; }
};
using hashes = ten::dynamic_tensor<unsigned, 3>;

inline hashes to_hash(index_t l, index_t m, index_t n) {
    hashes x = ten::empty<unsigned>(l, m, n);
    unsigned state = 1;
    for (unsigned& value : x) value = state = state * 1664525U + 1013904223U;
    return x;
}

/// The fold from 7 over the axes whose bits are set, with those kept.
inline hashes folded_in_order(const hashes& x, unsigned axes) {
    const auto kept = [&](int axis, index_t value, index_t otherwise) {
        return (axes >> axis & 1U) != 0 ? otherwise : value;
    };
    hashes result = ten::empty<unsigned>(kept(0, x.extent(0), 1), kept(1, x.extent(1), 1),
                                         kept(2, x.extent(2), 1));
    std::fill(result.begin(), result.end(), 7U);
    for (index_t i = 0; i < x.extent(0); ++i)
        for (index_t j = 0; j < x.extent(1); ++j)
            for (index_t k = 0; k < x.extent(2); ++k) {
                unsigned& so_far = result(kept(0, i, 0), kept(1, j, 0), kept(2, k, 0));
                so_far = hash_step{}(so_far, x(i, j, k));
            }
    return result;
}

inline hashes scanned_in_order(hashes x, int axis) {
    const index_t step = x.stride(axis);
    for (index_t k = 0; k < x.size(); ++k)
        if (k / step % x.extent(axis) > 0)
            x.data()[k] = hash_step{}(x.data()[k - step], x.data()[k]);
    return x;
}

inline bool same(const hashes& a, const hashes& b) {
    return a.shape() == b.shape() && std::ranges::equal(a, b);
}

/// `there(x)` is an operand with the value of x, and `back(formula)` evaluates.
template <class There, class Back> void check_order(const hashes& x, There there, Back back) {
    BOOST_TEST_INFO_SCOPE("shape " << x.shape());
    const auto& operand = there(x);
    for (const int axis : {0, 1, 2}) {
        BOOST_TEST_INFO_SCOPE("axis " << axis);
        BOOST_TEST(same(back(scan(operand, ten::vectorized(hash_step{}), axis)),
                        scanned_in_order(x, axis)));
        BOOST_TEST(same(back(reduce(operand, 7U, hash_step{}, axis, keepdims)),
                        folded_in_order(x, 1U << axis)));
        BOOST_TEST(same(back(reduce(operand, 7U, hash_step{}, {(axis + 1) % 3, axis}, keepdims)),
                        folded_in_order(x, 1U << axis | 1U << (axis + 1) % 3)));
    }
    BOOST_TEST(same(back(reduce(operand, 7U, hash_step{}, keepdims)), folded_in_order(x, 7)));
}
