// Products of matrices in memory, by Eigen. Call them under `run_eigen`.
#pragma once

#include <tenfold/products/thin.hpp>

#include <Eigen/Core>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Signed integers pass as unsigned ones, which wrap.
template <class T>
using eigen_element_t =
    typename std::conditional_t<integer<T>, std::make_unsigned<T>, std::type_identity<T>>::type;

template <class T, class F> void with_eigen_map(const matrix_ref<T>& m, F f) {
    using E = eigen_element_t<T>;
    using stride = Eigen::OuterStride<>;
    using by_rows = Eigen::Matrix<E, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    using by_columns = Eigen::Matrix<E, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;
    const E* const data = reinterpret_cast<const E*>(m.data);
    if (m.is_row_major())
        f(Eigen::Map<const by_rows, 0, stride>(data, m.rows, m.columns,
                                               stride(most(m.pitch, m.columns))));
    else
        f(Eigen::Map<const by_columns, 0, stride>(data, m.rows, m.columns,
                                                  stride(most(m.step, m.rows))));
}

template <class T> auto eigen_result(T* out, index_t rows, index_t columns, index_t pitch) {
    using E = eigen_element_t<T>;
    using by_rows = Eigen::Matrix<E, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    return Eigen::Map<by_rows, 0, Eigen::OuterStride<>>(reinterpret_cast<E*>(out), rows, columns,
                                                        Eigen::OuterStride<>(pitch));
}

/// The general kernel alone. A product expression would also compile those for vectors and for tiny
/// matrices, which takes twice as long.
template <class Left, class Right, class Result>
void multiply_in_blocks(const Left& left, const Right& right, Result& to) {
    using E = typename Result::Scalar;
    using Eigen::Dynamic, Eigen::RowMajor, Eigen::ColMajor;
    to.setZero();
    if (left.cols() == 0) return;
    Eigen::internal::gemm_blocking_space<RowMajor, E, E, Dynamic, Dynamic, Dynamic> blocking(
        to.rows(), to.cols(), left.cols(), 1, true);
    Eigen::internal::general_matrix_matrix_product<
        Eigen::Index, E, Left::IsRowMajor ? RowMajor : ColMajor, false, E,
        Right::IsRowMajor ? RowMajor : ColMajor, false, RowMajor, 1>::run(to.rows(), to.cols(),
                                                                          left.cols(), left.data(),
                                                                          left.outerStride(),
                                                                          right.data(),
                                                                          right.outerStride(),
                                                                          to.data(), 1,
                                                                          to.outerStride(), E{1},
                                                                          blocking);
}

template <class T>
void multiply_by_eigen(const matrix_ref<T>& a, const matrix_ref<T>& b, T* out, index_t pitch) {
    auto to = eigen_result(out, a.rows, b.columns, pitch);
    with_eigen_map(a, [&](const auto& left) {
        with_eigen_map(b, [&](const auto& right) {
            if constexpr (cpu::has_thin_kernel<T>) multiply_in_blocks(left, right, to);
            else to.noalias() = left * right;
        });
    });
}

/// Writes the upper triangle of a matrix times its transpose.
template <class T> void square_by_eigen(const matrix_ref<T>& a, T* out, index_t pitch) {
    auto to = eigen_result(out, a.rows, a.rows, pitch);
    with_eigen_map(a, [&](const auto& left) {
        to.template triangularView<Eigen::Upper>() = left * left.transpose();
    });
}

/// As pointers, so that a product that its type shows to be thin does not compile them.
template <class T> struct eigen_kernels {
    void (*multiply)(const matrix_ref<T>& a, const matrix_ref<T>& b, T* out, index_t pitch);
    void (*square)(const matrix_ref<T>& a, T* out, index_t pitch);
};

} // namespace tenfold::detail::inline TENFOLD_ABI
