// The host's part of matmul: Eigen's matrix product.
#pragma once

#include <tenfold/algorithm/matmul.hpp>

#include <Eigen/Core>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace tenfold::detail::inline TENFOLD_ABI {

/// Calls f with an Eigen map of a matrix, whose elements are read as E.
template <class E, class T, class F> void with_eigen_map(const matrix_ref<T>& m, F f) {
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

/// While it lives, Eigen starts no threads from this one. Its own would change the bits.
struct without_eigens_threads {
#ifdef _OPENMP
    int before = omp_get_max_threads();

    without_eigens_threads() { omp_set_num_threads(1); }
    without_eigens_threads(const without_eigens_threads&) = delete;
    ~without_eigens_threads() { omp_set_num_threads(before); }
#endif
};

template <class T>
void multiply_by_eigen(const matrix_ref<T>& a, const matrix_ref<T>& b, T* out, index_t pitch) {
    // Signed integers pass as unsigned ones, which wrap.
    using E =
        typename std::conditional_t<integer<T>, std::make_unsigned<T>, std::type_identity<T>>::type;
    using result = Eigen::Matrix<E, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    Eigen::Map<result, 0, Eigen::OuterStride<>> to(reinterpret_cast<E*>(out), a.rows, b.columns,
                                                   Eigen::OuterStride<>(pitch));
    [[maybe_unused]] const without_eigens_threads alone;
    with_eigen_map<E>(a, [&](const auto& left) {
        with_eigen_map<E>(b, [&](const auto& right) { to.noalias() = left * right; });
    });
}

/// A large product is cut along its longer side into panels, which threads can take. One thread
/// takes the same panels, so the bits do not depend on the policy.
template <host_policy Policy, class T>
void multiply_in_panels(const Policy& policy, const matrix_stack<T>& a, const matrix_stack<T>& b,
                        index_t count, T* out) {
    // Each panel packs the whole other operand again, which takes as long as a dozen of its lines.
    constexpr index_t shortest_panel = 256, least_products = 1 << 20, most_panels = 64;
    const index_t rows = a.first.rows, columns = b.first.columns, side = most(rows, columns);
    const index_t products = least(rows * columns, INT32_MAX) * least(a.first.columns, INT32_MAX);
    const index_t wanted =
        least(least(side / shortest_panel, products / least_products), most_panels / count);
    const index_t length = wanted < 2
                               ? side
                               : round_up(divide_up(side, static_cast<index_t>(std::bit_floor(
                                                              static_cast<std::uint64_t>(wanted)))),
                                          16);
    const index_t panels = wanted < 2 ? 1 : divide_up(side, length);
    policy.for_each(
        count * panels, least(products / 8, INT32_MAX) * least(count, INT32_MAX), [&](index_t k) {
            const index_t matrix = k / panels, begin = k % panels * length;
            auto left = a.first, right = b.first;
            left.data += matrix * a.step + (rows == side ? begin * left.pitch : 0);
            right.data += matrix * b.step + (rows == side ? 0 : begin * right.step);
            (rows == side ? left.rows : right.columns) = least(length, side - begin);
            multiply_by_eigen(left, right,
                              out + matrix * rows * columns + begin * (rows == side ? columns : 1),
                              columns);
        });
}

template <host_policy Policy> struct matrix_products<Policy> {
    template <class T>
    static constexpr bool takes =
        std::floating_point<T> || is_complex<T> || (integer<T> && sizeof(T) >= 4);

    template <class T>
    static void multiply(const Policy& policy, const matrix_stack<T>& a, const matrix_stack<T>& b,
                         index_t count, T* out) {
        multiply_in_panels(policy, a, b, count, out);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
