// The device's part of matmul: row-major products as calls to a column-major BLAS.
#pragma once

#include <tenfold/algorithm/matmul.hpp>
#include <tenfold/cuda/policy.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {
namespace gpu {

/// Column-major matrices that are `step` apart, each read as it is or as its transpose.
template <class T> struct blas_operand {
    const T* data;
    bool is_transposed;
    index_t leading, step;

    /// The transposes of these.
    explicit blas_operand(const matrix_stack<T>& of)
        : data(of.first.data), is_transposed(!of.first.is_row_major()),
          leading(is_transposed ? most(of.first.step, of.first.rows)
                                : most(of.first.pitch, of.first.columns)),
          step(of.step) {}
};

/// `count` products of an m x k and a k x n matrix, which lie end to end in `out`.
template <class T> struct gemm_call {
    blas_operand<T> a, b;
    T* out;
    index_t m, n, k, count;
};

} // namespace gpu

template <gpu::device_runtime Runtime> struct matrix_products<gpu::policy<Runtime>> {
    template <class T> static constexpr bool takes = simd::one_of<T, float, double>;

    /// A row-major matrix is its transpose in column-major order, and (AB)' = B'A'.
    template <class T>
    static void multiply(const gpu::policy<Runtime>& on, const matrix_stack<T>& a,
                         const matrix_stack<T>& b, index_t count, T* out) {
        gemm(on.runtime, gpu::gemm_call<T>{gpu::blas_operand<T>(b), gpu::blas_operand<T>(a), out,
                                           b.first.columns, a.first.rows, a.first.columns, count});
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
