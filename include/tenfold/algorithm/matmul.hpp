// matmul: its shapes and batches. The products themselves are Eigen's or cuBLAS's.
#pragma once

#include <tenfold/algorithm/eager.hpp>
#include <tenfold/ops/arithmetic.hpp>
#include <tenfold/ops/rearrange.hpp>
#include <tenfold/ops/reductions.hpp>
#include <tenfold/plan/product.hpp>

/// @page products

namespace tenfold {
namespace detail::inline TENFOLD_ABI {

/// A library's products under a policy: whether it `takes<T>`, and
/// `multiply<Side>(policy, layout, a, b, out)`. On the host the factors may have other types.
template <execution_policy Policy> struct matrix_products {
    static_assert(is_true<!execution_policy<Policy>>,
                  "tenfold: matmul needs <tenfold/eigen.hpp> on the host, and <tenfold/cublas.hpp> "
                  "on the device");
    template <class T> static constexpr bool takes = false; // so that no second error follows
};

/// The leading axes of a stack of matrices, as those of a batch of rank Batch. `missing` stands for
/// an axis that the stack lacks or repeats along.
template <int Batch, index_t Rank>
constexpr dims<Batch> batch_axes(const array<index_t, Rank>& values,
                                 const array<index_t, Rank>& shape, index_t missing) {
    auto result = filled<Batch>(missing);
    for (int k = 0; k < Rank - 2; ++k)
        if (shape[k] != 1) result[k + Batch - (Rank - 2)] = values[k];
    return result;
}

template <int Batch, expression X>
using batch_extents_t =
    extents_for<batch_axes<Batch>(extents_t<X>::statics, extents_t<X>::statics, 1)>;

/// The shape to which the leading axes of several stacks broadcast.
template <int Batch, expression... Xs> auto batch_shape(const char* op, const Xs&... xs) {
    return broadcast_shapes<Batch>(op, batch_axes<Batch>(shape_of(xs), shape_of(xs), 1)...);
}

/// A bound on the shorter side of the results, or `dyn`. A batch may become rows or columns, so
/// only a single matrix gives one.
template <stored A, stored B> constexpr index_t static_side() {
    const index_t rows = rank_v<A> == 2 ? extents_t<A>::statics[0] : dyn,
                  columns = rank_v<B> == 2 ? extents_t<B>::statics[1] : dyn;
    return rows == dyn ? columns : columns == dyn ? rows : least(rows, columns);
}

/// Writes the products of two stacks of matrices that are not empty.
template <execution_policy Policy, int Batch, stored A, stored B, class T>
void multiply_batches(const Policy& policy, const dims<Batch>& batch, const A& a, const B& b,
                      T* out) {
    constexpr int a_rank = rank_v<A>, b_rank = rank_v<B>;
    const auto a_strides = strides_of(a);
    const auto b_strides = strides_of(b);
    const auto a_steps = batch_axes<Batch>(a_strides, shape_of(a), 0),
               b_steps = batch_axes<Batch>(b_strides, shape_of(b), 0);
    const index_t rows = a.extent(-2), columns = b.extent(-1);
    product_layout layout;
    layout.depth.add({a.extent(-1), {a_strides[a_rank - 1], b_strides[b_rank - 2], 0}});
    layout.columns.add({columns, {0, b_strides[b_rank - 1], 1}});
    layout.rows.add({rows, {a_strides[a_rank - 2], 0, columns}});
    index_t step = rows * columns;
    for (int k = Batch - 1; k >= 0; step *= batch[k--])
        layout.keep({batch[k], {a_steps[k], b_steps[k], step}});
    layout.arrange();
    matrix_products<Policy>::template multiply<static_side<A, B>()>(policy, layout, data_of(a),
                                                                    data_of(b), out);
}

/// The result's axes: the batch, then the rows and the columns of the operands that are not
/// vectors.
template <int Batch, index_t A, index_t B>
constexpr auto product_shape(const dims<Batch>& batch, const array<index_t, A>& a,
                             const array<index_t, B>& b) {
    dims<Batch + least(A - 1, 1) + least(B - 1, 1)> shape{};
    for (int k = 0; k < Batch; ++k) shape[k] = batch[k];
    if constexpr (A > 1) shape[Batch] = a[A - 2];
    if constexpr (B > 1) shape[length_of(shape) - 1] = b[B - 1];
    return shape;
}

/// A vector becomes a matrix with a new axis at Axis.
template <index_t Axis, stored X> decltype(auto) as_matrices(const X& x) {
    if constexpr (rank_v<X> == 1) return tenfold::expand_dims(x, axis<Axis>);
    else return x;
}

/// An operand of a product of type T, in memory. The host converts stored elements as it reads
/// them.
template <class T, execution_policy Policy, expression X>
decltype(auto) stored_factor(const Policy& policy, const X& x) {
    return in_memory<std::conditional_t<host_policy<Policy> && stored<X>, value_t<X>, T>>(policy,
                                                                                          x);
}

template <execution_policy Policy, expression A, expression B, class T>
void multiply_as_sum(const Policy& policy, const A& a, const B& b, T* out) {
    auto sums = [&] {
        if constexpr (rank_v<B> == 1)
            return tenfold::sum(tenfold::multiply(a, b), axis<-1>, dtype<T>);
        else if constexpr (rank_v<A> == 1)
            return tenfold::sum(tenfold::multiply(tenfold::expand_dims(a, axis<-1>), b), axis<-2>,
                                dtype<T>);
        else
            return tenfold::sum(tenfold::multiply(tenfold::expand_dims(a, axis<-1>),
                                                  tenfold::expand_dims(b, axis<-3>)),
                                axis<-2>, dtype<T>);
    }();
    tenfold::assign(policy, dense_view<typename Policy::memory_type>(out, extents_of(sums)), sums);
}

/// Whether a library can take X as it is.
template <class T, class X>
inline constexpr bool is_ready = stored<X> && std::same_as<value_t<X>, T>;

/// On the host, a dot product is quicker as a formula, and so is a vector's product with a matrix
/// that would have to be stored first.
template <class Policy, class T, class A, class B>
inline constexpr bool is_fused_product =
    host_policy<Policy> && matrix_products<Policy>::template takes<T> &&
    (rank_v<A> + rank_v<B> == 2 || (rank_v<A> == 1 && !is_ready<T, B>) ||
     (rank_v<B> == 1 && !is_ready<T, A>));

/// Two small static matrices need no panels.
template <class Policy, class T, class A, class B>
inline constexpr bool is_small_product =
    host_policy<Policy> && std::floating_point<T> && most(rank_v<A>, rank_v<B>) == 2 &&
    extents_t<A>::is_static && extents_t<B>::is_static &&
    most(extents_t<A>::static_size, extents_t<B>::static_size) <= 144 && !extents_t<A>::is_empty;

template <int Batch, execution_policy Policy, expression A, expression B, stored Result>
void multiply_stored(const Policy& policy, const dims<Batch>& batch, const A& a, const B& b,
                     Result& result) {
    using T = value_t<Result>;
    const auto& left = stored_factor<T>(policy, a);
    const auto& right = stored_factor<T>(policy, b);
    if constexpr (matrix_products<Policy>::template takes<T>)
        multiply_batches<Policy, Batch>(policy, batch, as_matrices<0>(left), as_matrices<1>(right),
                                        data_of(result));
    else multiply_as_sum(policy, left, right, data_of(result));
}

template <execution_policy Policy, expression A, expression B>
auto checked_matmul(const Policy& policy, const A& a, const B& b) {
    using T = computed_t<promoted_t<A, B>>;
    constexpr int rank = most(most(rank_v<A>, rank_v<B>) - 2, 0),
                  depth_axis = most(rank_v<B> - 2, 0);
    constexpr auto a_statics = extents_t<A>::statics;
    constexpr auto b_statics = extents_t<B>::statics;
    using a_batch = batch_extents_t<rank, A>;
    using b_batch = batch_extents_t<rank, B>;
    static_assert(
        may_be_equal<extents<a_statics[rank_v<A> - 1]>, extents<b_statics[depth_axis]>>() &&
            broadcastable<a_batch, b_batch>,
        "tenfold: the static shapes of the operands of matmul do not fit together");
    using result_extents = extents_for<product_shape<rank>(
        broadcast_extents<a_batch, b_batch>::statics, a_statics, b_statics)>;

    const index_t depth = a.extent(-1);
    if (depth != b.extent(depth_axis))
        fail<shape_error>("matmul: shapes ", shape_of(a), " and ", shape_of(b),
                          " do not fit: rows of ", depth, " meet columns of ",
                          b.extent(depth_axis));
    const auto batch = batch_shape<rank>("matmul", a, b);
    const auto shape = product_shape<rank>(batch, shape_of(a), shape_of(b));
    check_shape("matmul", shape, sizeof(T));
    // How Eigen rounds a tiny product depends on its alignment, so that of inline storage is fixed.
    using result_type = tensor_under_t<Policy, T, result_extents>;
    alignas(storage_alignment) result_type result(uninitialized_t{}, result_extents(shape), policy);
    if constexpr (!result_extents::is_empty) {
        if (result.empty() || depth == 0) {
            tenfold::assign(policy, result, simd::convert<T>(0));
            return result_type(std::move(result));
        }
        if constexpr (is_fused_product<Policy, T, A, B>)
            multiply_as_sum(policy, a, b, data_of(result));
        else if constexpr (is_small_product<Policy, T, A, B>)
            matrix_products<Policy>::multiply_static(as_matrices<0>(in_memory<T>(policy, a)),
                                                     as_matrices<1>(in_memory<T>(policy, b)),
                                                     data_of(result));
        else multiply_stored<rank>(policy, batch, a, b, result);
    }
    return result_type(std::move(result));
}

} // namespace detail::inline TENFOLD_ABI

inline namespace TENFOLD_ABI {

/// A new tensor with the matrix product over the last two axes; the others broadcast. A vector
/// counts as a row on the left and as a column on the right, and that axis is left out of the
/// result. Rank 0 does not compile.
/// @throws shape_error if the rows of a and the columns of b differ in length, or the batches do
/// not broadcast.
template <detail::local_policy Policy, expression A, expression B>
auto matmul(const Policy& policy, const A& a, const B& b) {
    constexpr bool has_axes = detail::rank_v<A> > 0 && detail::rank_v<B> > 0;
    static_assert(has_axes,
                  "tenfold: matmul needs an axis in each operand; scale by rank 0 with *");
    using T = detail::promoted_t<A, B>;
    if constexpr (!has_axes) {
        return tenfold::eval(policy, a);
    } else if constexpr (detail::float16<T>) {
        const auto floats = detail::transient(policy, detail::checked_matmul(policy, a, b));
        return tenfold::eval(policy, detail::hold_as<T>(floats));
    } else {
        return detail::checked_matmul(policy, a, b);
    }
}

template <expression A, expression B> auto matmul(const A& a, const B& b) {
    return tenfold::matmul(detail::policy_for<A, B>, a, b);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
