// A cascade of recursive filters, as a stage that each back end runs.
#pragma once

#include <tenfold/expr/transform.hpp>
#include <tenfold/simd/simd.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Its second input has for each section b[0] to b[order], then -a[1] to -a[order], all over a[0].
template <class T> struct filter_routine : routine_base {
    int order, sections;

    /// The numbers that a section carries from sample to sample, in either form.
    TENFOLD_HD index_t states() const { return 2 * index_t{order}; }
    bool same_as(const filter_routine& other) const {
        return order == other.order && sections == other.sections;
    }
};

/// Takes one sample through one section of any order. `ahead[k]` is what the samples so far add to
/// the result k steps on, and ends with a 0: the transposed direct form II.
TENFOLD_CALLS_EITHER_SIDE
template <class P, class T>
TENFOLD_HD TENFOLD_FUSED P filter_step(const P& x, const T* section, P* ahead, int order) {
    const P y = simd::multiply_add(P(section[0]), x, ahead[0]);
    for (int k = 1; k <= order; ++k)
        ahead[k - 1] = simd::multiply_add(P(section[order + k]), y,
                                          simd::multiply_add(P(section[k]), x, ahead[k]));
    return y;
}

} // namespace tenfold::detail::inline TENFOLD_ABI
