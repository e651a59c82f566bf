// Eigen's views of a job's buffers. None promises alignment, which the odd cases lack.
#pragma once

#include "entry.hpp"

#include <Eigen/Core>
#include <unsupported/Eigen/CXX11/Tensor>

#include <type_traits>

using bench::job;
using Eigen::Dynamic, Eigen::Index;

template <class T, class Plain>
using like = std::conditional_t<std::is_const_v<T>, const Plain, Plain>;

// Array views are column-major, so a row-major [R, C] buffer is C x R: "last axis" is colwise().
template <int Rows = Dynamic, int Cols = Dynamic, class T>
auto array(T* p, Index rows, Index cols) {
    using Plain = Eigen::Array<std::remove_const_t<T>, Rows, Cols>;
    return Eigen::Map<like<T, Plain>>(p, rows, cols);
}
template <class T> auto column(T* p, Index n) { return array<Dynamic, 1>(p, n, 1); }
template <class T> auto row(T* p, Index n) { return array<1, Dynamic>(p, 1, n); }

// Tensor views are row-major.
template <class T, class... N> auto tensor(T* p, N... n) {
    using Plain = Eigen::Tensor<std::remove_const_t<T>, sizeof...(N), Eigen::RowMajor>;
    return Eigen::TensorMap<like<T, Plain>>(p, Eigen::DSizes<Index, sizeof...(N)>(n...));
}

// Compile-time axes and ones select Eigen Tensor's fast paths.
template <Index I> using fix = Eigen::type2index<I>;
template <Index I> inline const Eigen::IndexList<fix<I>> axis;

// Broadcasts a vector to the [R, C] shape.
struct spread {
    Eigen::IndexList<Index, fix<1>> r1;
    Eigen::IndexList<fix<1>, Index> c1;
    explicit spread(const job& j) { r1.set(0, j.rows), c1.set(1, j.columns); }
    auto per_row(const auto& v) const { return v.reshape(r1).broadcast(c1); }
    auto per_col(const auto& v) const { return v.reshape(c1).broadcast(r1); }
};

// Common views: flat, as a C x R array, and as an [R, C] tensor.
template <class T> auto flat(const job& j, T* p) { return column(p, j.rows); }
template <class T> auto array(const job& j, T* p) { return array(p, j.columns, j.rows); }
template <class T> auto tensor2(const job& j, T* p) { return tensor(p, j.rows, j.columns); }

// (x[n, 1, d] - c[1, k, d])^2 summed over d.
inline auto squared_distances(const auto& x, const auto& c) {
    const Index n = x.dimension(0), k = c.dimension(0), d = x.dimension(1);
    using dims = Eigen::array<Index, 3>;
    return (x.reshape(dims{n, 1, d}).broadcast(dims{1, k, 1}) -
            c.reshape(dims{1, k, d}).broadcast(dims{n, 1, 1}))
        .square()
        .sum(axis<2>);
}
