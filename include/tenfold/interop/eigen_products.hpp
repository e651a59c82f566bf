// The host's part of matmul: Eigen's matrix product.
#pragma once

#include <tenfold/algorithm/matmul.hpp>

#include <Eigen/Core>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Calls f with an Eigen map of a matrix, whose elements are read as E.
template <class E, class T, class F> void with_eigen_map(const matrix_ref<T>& m, index_t at, F f) {
    using stride = Eigen::OuterStride<>;
    using by_rows = Eigen::Matrix<E, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    using by_columns = Eigen::Matrix<E, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;
    const E* const data = reinterpret_cast<const E*>(m.data + at);
    if (m.is_row_major())
        f(Eigen::Map<const by_rows, 0, stride>(data, m.rows, m.columns,
                                               stride(most(m.pitch, m.columns))));
    else
        f(Eigen::Map<const by_columns, 0, stride>(data, m.rows, m.columns,
                                                  stride(most(m.step, m.rows))));
}

template <class T>
void multiply_by_eigen(const matrix_stack<T>& a, const matrix_stack<T>& b, index_t count, T* out) {
    // Signed integers pass as unsigned ones, which wrap.
    using E =
        typename std::conditional_t<integer<T>, std::make_unsigned<T>, std::type_identity<T>>::type;
    using result = Eigen::Matrix<E, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    const index_t rows = a.first.rows, columns = b.first.columns;
    for (index_t k = 0; k < count; ++k) {
        Eigen::Map<result> to(reinterpret_cast<E*>(out + k * rows * columns), rows, columns);
        with_eigen_map<E>(a.first, k * a.step, [&](const auto& left) {
            with_eigen_map<E>(b.first, k * b.step,
                              [&](const auto& right) { to.noalias() = left * right; });
        });
    }
}

template <host_policy Policy> struct matrix_products<Policy> {
    template <class T>
    static constexpr bool takes =
        std::floating_point<T> || is_complex<T> || (integer<T> && sizeof(T) >= 4);

    template <class T>
    static void multiply(const Policy&, const matrix_stack<T>& a, const matrix_stack<T>& b,
                         index_t count, T* out) {
        multiply_by_eigen(a, b, count, out);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
