// matmul and einsum, which on a GPU need cuBLAS.
#include "opdb/row.hpp"

#ifndef __CUDACC__
#include <tenfold/eigen.hpp>
#endif

namespace opdb {
namespace {

/// x times the transpose of y. Rank 0 has no matrix product, so it stands for a vector of one.
template <class Operands> auto gram(const Operands& a) {
    if constexpr (decltype(a.x())::rank() == 0)
        return matmul(a.policy, flatten(a.x()), flatten(a.y()));
    else return matmul(a.policy, a.x(), matrix_transpose(a.y()));
}

template <class Operands> auto gram_by_einsum(const Operands& a) {
    if constexpr (decltype(a.x())::rank() == 0) return ten::einsum<",">(a.x(), a.y());
    else return ten::einsum<"...ik,...jk">(a.x(), a.y());
}

outcome gram_matrices(const sample& s) {
    const type t = s.x.element;
    if (s.x.rank() == 0)
        return {{{t, {}, {converted(times(s.x.items[0], s.y.items[0], t), t)}}}, {}};
    const shape& n = s.x.extents;
    return {{tabulate(t, {n[0], n[1], n[1]},
                      [&](const shape& i) {
                          line products;
                          for (index_t k = 0; k < n[2]; ++k)
                              products.push_back(
                                  times(at(s.x, {i[0], i[1], k}), at(s.y, {i[0], i[2], k}), t));
                          return sum_of(products, t);
                      })},
            {}};
}

[[maybe_unused]] const bool products_rows = [] {
    // clang-format off
    row("matmul", types<std::uint8_t, std::int32_t, float>{} + complexes + one_half, CALL(gram(a)), lines, {gram_matrices, true}, accumulated);
    row("einsum", types<std::uint8_t, std::int32_t, float>{} + complexes + one_bfloat, CALL(gram_by_einsum(a)), lines, {gram_matrices, true}, accumulated);
    // clang-format on
    return true;
}();

} // namespace
} // namespace opdb
