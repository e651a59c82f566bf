// wrap for Eigen's objects, and as_eigen.
#pragma once

#include <tenfold/tensor/wrap.hpp>

#include <Eigen/Core>

/// @page interop Eigen and DLPack
/// These copy no elements. They need Eigen 3.4 or 5, or `<dlpack/dlpack.h>` 1.x.
/// [The guide](../interop.md) has examples.

namespace tenfold {
namespace detail {

template <template <class> class Base, class Derived> void as_base(const Base<Derived>&);

/// Whether E derives from Base<Derived>. That need not be E: a user's class may extend a matrix.
template <class E, template <class> class Base>
concept has_base = requires(const E& e) { detail::as_base<Base>(e); };

/// Told by its members, so that the slow header of Eigen's tensors is needed only by their users.
template <class E>
concept eigen_tensor = requires(const E& e) {
    typename E::Scalar;
    E::NumIndices;
    E::Layout;
    e.dimensions();
    e.data();
};

/// Whether the elements may die with the object. A Ref<const T> holds a copy if it has to.
template <class E>
inline constexpr bool eigen_owns = eigen_tensor<E> ? !requires { typename E::StoragePointerType; }
                                                   : has_base<E, Eigen::PlainObjectBase>;
template <class T, int Options, class Stride>
inline constexpr bool eigen_owns<Eigen::Ref<const T, Options, Stride>> = true;

template <class E> constexpr void require_lasting_elements() {
    static_assert(std::is_lvalue_reference_v<E> || !eigen_owns<std::remove_cvref_t<E>>,
                  "tenfold: a view of a temporary Eigen object would dangle; give it a name");
}

template <class Dimensions, int Rank> struct eigen_extents {
    using type = dynamic_extents<Rank>;
};
template <template <std::ptrdiff_t...> class Sizes, std::ptrdiff_t... Es, int Rank>
struct eigen_extents<Sizes<Es...>, Rank> {
    using type = extents<Es...>;
};

static_assert(Eigen::Dynamic == dyn);

constexpr int to_eigen_extent(index_t extent) {
    return extent > INT32_MAX ? Eigen::Dynamic : static_cast<int>(extent);
}

} // namespace detail

/// A view of a matrix, array, map, `Ref`, block or transpose, in either storage order, with its
/// static sizes. It has rank 1 if Eigen's type is a vector, and else 2.
/// @call wrap(Eigen::DenseBase x)
template <detail::has_base<Eigen::DenseBase> E> auto wrap(E&& x) {
    using plain = std::remove_cvref_t<E>;
    constexpr bool is_stored = (plain::Flags & Eigen::DirectAccessBit) != 0;
    static_assert(is_stored, "tenfold: this Eigen expression has no elements in memory to view; "
                             "evaluate it into a named matrix");
    detail::require_lasting_elements<E>();
    if constexpr (is_stored && plain::IsVectorAtCompileTime)
        return detail::checked_view<detail::host_memory>(
            x.data(), detail::extents<plain::SizeAtCompileTime>({x.size()}), {x.innerStride()});
    else if constexpr (is_stored)
        return detail::checked_view<detail::host_memory>(
            x.data(),
            detail::extents<plain::RowsAtCompileTime, plain::ColsAtCompileTime>(
                {x.rows(), x.cols()}),
            {x.rowStride(), x.colStride()});
}

/// A view of a `Tensor`, `TensorFixedSize` or `TensorMap`. Indices mean the same in either layout.
/// @call wrap(Eigen::Tensor x)
template <class E>
    requires detail::eigen_tensor<std::remove_cvref_t<E>>
auto wrap(E&& x) {
    using plain = std::remove_cvref_t<E>;
    constexpr int rank = plain::NumIndices;
    constexpr bool is_row_major = int{plain::Layout} == int{Eigen::RowMajor};
    detail::require_lasting_elements<E>();
    detail::dims<rank> shape{}, strides{};
    index_t stride = 1;
    if constexpr (rank > 0) {
        for (int k = 0; k < rank; ++k) {
            const int axis = is_row_major ? rank - 1 - k : k;
            shape[axis] = x.dimension(static_cast<unsigned>(axis));
            strides[axis] = std::exchange(stride, stride * shape[axis]);
        }
    }
    using extents_type = typename detail::eigen_extents<typename plain::Dimensions, rank>::type;
    return detail::checked_view<detail::host_memory>(x.data(), extents_type(shape), strides);
}

/// An `Eigen::Map` of a named tensor or a view, of rank 2 at most: a matrix for rank 2, else a
/// column. That of a view has run-time strides, which Eigen does not vectorise. 16-bit floats
/// become Eigen's own.
/// @throws shape_error if x is a reshape that strides cannot express.
template <expression X> auto as_eigen(X&& x) {
    constexpr int rank = detail::rank_v<X>;
    static_assert(rank <= 2, "tenfold: as_eigen takes rank 2 at most; slice or reshape first");
    static_assert(detail::is_true<std::same_as<detail::memory_t<X>, detail::host_memory>>,
                  "tenfold: as_eigen needs elements in the host's memory");
    if constexpr (requires { x.as_view(); }) {
        return tenfold::as_eigen(x.as_view());
    } else if constexpr (!detail::borrowed<X>) {
        static_assert(detail::is_true<detail::borrowed<X>>,
                      "tenfold: as_eigen refers to elements, so it needs a named tensor or a view");
    } else if constexpr (detail::float16<detail::value_t<X>>) {
        return tenfold::as_eigen(
            tenfold::reinterpret<std::conditional_t<std::same_as<detail::value_t<X>, half>,
                                                    Eigen::half, Eigen::bfloat16>>(x));
    } else {
        constexpr auto statics = detail::extents_t<X>::statics;
        constexpr int rows = rank > 0 ? detail::to_eigen_extent(statics[0]) : 1,
                      columns = rank > 1 ? detail::to_eigen_extent(statics[1]) : 1;
        // Eigen has no row-major column.
        constexpr bool by_rows = columns != 1 || rows == 1;
        using matrix = Eigen::Matrix<detail::value_t<X>, rows, columns,
                                     by_rows ? Eigen::RowMajor : Eigen::ColMajor>;
        using mapped =
            std::conditional_t<std::is_const_v<std::remove_pointer_t<decltype(x.data())>>,
                               const matrix, matrix>;
        const index_t height = rank > 0 ? x.extent(0) : 1, width = rank > 1 ? x.extent(1) : 1;
        if constexpr (std::remove_cvref_t<X>::owns_elements) {
            return Eigen::Map<mapped>(x.data(), height, width);
        } else {
            using stride = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
            const index_t down = rank > 0 ? x.stride(0) : 1, across = rank > 1 ? x.stride(1) : 1;
            return Eigen::Map<mapped, Eigen::Unaligned, stride>(
                x.data(), height, width, by_rows ? stride(down, across) : stride(across, down));
        }
    }
}

} // namespace tenfold
