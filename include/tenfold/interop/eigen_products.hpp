// The host's part of matmul: Eigen's matrix product.
#pragma once

#include <tenfold/algorithm/matmul.hpp>

#include <Eigen/Core>

#ifdef _OPENMP
#include <omp.h>
#endif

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

/// While it lives, Eigen starts no threads from this one. Its own would change the bits.
struct without_eigens_threads {
#ifdef _OPENMP
    int before = omp_get_max_threads();

    without_eigens_threads() { omp_set_num_threads(1); }
    without_eigens_threads(const without_eigens_threads&) = delete;
    ~without_eigens_threads() { omp_set_num_threads(before); }
#endif
};

template <class T> auto eigen_result(T* out, index_t rows, index_t columns, index_t pitch) {
    using E = eigen_element_t<T>;
    using by_rows = Eigen::Matrix<E, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    return Eigen::Map<by_rows, 0, Eigen::OuterStride<>>(reinterpret_cast<E*>(out), rows, columns,
                                                        Eigen::OuterStride<>(pitch));
}

template <class T>
void multiply_by_eigen(const matrix_ref<T>& a, const matrix_ref<T>& b, T* out, index_t pitch) {
    auto to = eigen_result(out, a.rows, b.columns, pitch);
    with_eigen_map(a, [&](const auto& left) {
        with_eigen_map(b, [&](const auto& right) { to.noalias() = left * right; });
    });
}

/// Writes the upper triangle of a matrix times its transpose.
template <class T> void square_by_eigen(const matrix_ref<T>& a, T* out, index_t pitch) {
    auto to = eigen_result(out, a.rows, a.rows, pitch);
    with_eigen_map(a, [&](const auto& left) {
        to.template triangularView<Eigen::Upper>() = left * left.transpose();
    });
}

/// A large product is cut along its longer side into panels, which threads can take. One thread
/// takes the same panels, so the bits do not depend on the policy.
template <class T> struct panels {
    matrix_ref<T> a, b;
    bool is_symmetric; ///< b is the transpose of a, so only one half is computed
    index_t side = most(a.rows, b.columns), length = side;

    index_t products() const {
        return least(a.rows * b.columns, INT32_MAX) * least(a.columns, INT32_MAX);
    }

    /// Each panel packs the other operand again, which takes as long as a dozen of its own lines.
    index_t shortest() const {
        // Beside a vector nothing is packed, but memory is read fastest in long runs.
        if (a.rows == 1 ? b.is_row_major() : b.columns == 1 && !a.is_row_major()) return 2048;
        return is_symmetric ? 128 : 256;
    }

    /// Returns how many there are.
    index_t cut(index_t most_panels) {
        constexpr index_t least_products = 1 << 20;
        const index_t wanted =
            least(least(side / shortest(), products() / least_products), most_panels);
        if (wanted < 2) return 1;
        const auto even = static_cast<index_t>(std::bit_floor(static_cast<std::uint64_t>(wanted)));
        length = round_up(divide_up(side, even), 16);
        return divide_up(side, length);
    }

    void multiply(index_t panel, T* out) const {
        [[maybe_unused]] const without_eigens_threads alone;
        const index_t begin = panel * length, end = least(begin + length, side), pitch = b.columns;
        if (a.rows < side)
            return multiply_by_eigen(a, b.columns_between(begin, end), out + begin, pitch);
        const matrix_ref<T> rows = a.transposed().columns_between(begin, end).transposed();
        if (!is_symmetric) return multiply_by_eigen(rows, b, out + begin * pitch, pitch);
        square_by_eigen(rows, out + begin * pitch + begin, pitch);
        if (end < side)
            multiply_by_eigen(rows, b.columns_between(end, side), out + begin * pitch + end, pitch);
        for (index_t row = begin + 1; row < side; ++row)
            for (index_t column = begin; column < least(row, end); ++column)
                out[row * pitch + column] = out[column * pitch + row];
    }
};

template <host_policy Policy> struct matrix_products<Policy> {
    template <class T>
    static constexpr bool takes =
        std::floating_point<T> || is_complex<T> || (integer<T> && sizeof(T) >= 4);

    template <class T>
    static void multiply(const Policy& policy, const matrix_stack<T>& a, const matrix_stack<T>& b,
                         index_t count, T* out) {
        constexpr index_t shortest_halved = 64; // below that, Eigen is quicker with the whole
        panels<T> first{a.first, b.first,
                        a.first.rows >= shortest_halved && a.first.transposed() == b.first &&
                            a.step == b.step};
        const index_t each = first.cut(64 / count),
                      work = least(first.products() / 8, INT32_MAX) * least(count, INT32_MAX);
        policy.for_each(count * each, work, [&](index_t k) {
            panels<T> own = first;
            own.a.data += k / each * a.step;
            own.b.data += k / each * b.step;
            own.multiply(k % each, out + k / each * own.a.rows * own.b.columns);
        });
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
