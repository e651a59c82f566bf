// The host's part of matmul, einsum and tensordot.
#pragma once

#include <tenfold/algorithm/matmul.hpp>
#include <tenfold/ops/einsum.hpp>
#include <tenfold/products/panels.hpp>

namespace tenfold::detail::inline TENFOLD_ABI {

/// Side is the most that the shorter side of a result can have, or `dyn`.
template <class T, index_t Side = dyn> constexpr eigen_kernels<T> eigen_kernels_for() {
    if constexpr (cpu::has_thin_kernel<T> && Side != dyn && Side <= cpu::thin_side) return {};
    else return {multiply_by_eigen<T>, square_by_eigen<T>};
}

template <class T, int Rows, int Columns>
using static_matrix =
    Eigen::Matrix<T, Rows, Columns, Columns == 1 && Rows != 1 ? Eigen::ColMajor : Eigen::RowMajor>;

/// A copy, which the compiler leaves out where it sees contiguous rows.
template <stored X> TENFOLD_INLINE auto to_static_matrix(const X& x) {
    constexpr int rows = extents_t<X>::statics[0], columns = extents_t<X>::statics[1];
    static_matrix<value_t<X>, rows, columns> result;
    const auto [pitch, step] = strides_of(x).items;
    if ((rows == 1 || pitch == columns) && (columns == 1 || step == 1))
        return result = result.Map(data_of(x));
    for (int r = 0; r < rows; ++r)
        for (int c = 0; c < columns; ++c) result(r, c) = data_of(x)[r * pitch + c * step];
    return result;
}

template <host_policy Policy> struct matrix_products<Policy> {
    template <class T> static constexpr bool takes = has_matrix_products<T>;

    template <index_t Side, class T, class A, class B>
    static void multiply(const Policy& policy, const product_layout& layout, const A* a, const B* b,
                         T* out) {
        const host_product<T> product{
            layout, {layout.left(), a}, {layout.right(), b}, out, eigen_kernels_for<T, Side>()};
        const index_t work = least(layout.rows.size * layout.columns.size * layout.batch.size,
                                   INT32_MAX) *
                             least(layout.depth.size, INT32_MAX) / cpu::products_per_element,
                      shares = policy.threads_for(work);
        policy.for_each(shares, work,
                        [&](index_t k) { multiply_share(product, {k, k + 1, shares}); });
    }

    template <stored A, stored B, class T>
    static TENFOLD_INLINE void multiply_static(const A& a, const B& b, T* out) {
        constexpr int rows = extents_t<A>::statics[0], columns = extents_t<B>::statics[1];
        static_matrix<T, rows, columns>::Map(out).noalias() =
            to_static_matrix(a).lazyProduct(to_static_matrix(b));
    }
};

template <class T, class F, class Is, class A, class B>
struct product_library<cpu::backend,
                       reduce_stage<product_reducer<T>, indexed_call<T, F, Is, A, B>>> {
    static constexpr bool takes = true;

    static void run(const cpu::product_call& call) {
        const product_layout layout(call.of, call.extents);
        multiply_share<T>(
            {layout,
             {layout.left(), static_cast<const typename factor_element<A>::type*>(call.left)},
             {layout.right(), static_cast<const typename factor_element<B>::type*>(call.right)},
             static_cast<T*>(call.result),
             eigen_kernels_for<T>()},
            call.part);
    }
};

} // namespace tenfold::detail::inline TENFOLD_ABI
