// Views of memory that the caller owns.
#pragma once

#include <tenfold/tensor/view.hpp>

#include <iterator>
#include <span>

/// @page creating

namespace tenfold {
namespace detail {

template <class Memory, class T, class Extents>
TENFOLD_INLINE constexpr auto checked_view(T* data, const Extents& extents,
                                           const dims<Extents::rank>& strides,
                                           const char* op = "wrap") {
    if (data == nullptr) [[unlikely]]
        if (product(extents.shape()) != 0)
            fail<value_error>(op, ": the pointer is null, but the shape is ", extents.shape());
    return basic_view<T, Extents, Memory>(data, extents, strides);
}

template <class Memory, class T, class... Ns>
TENFOLD_INLINE constexpr auto wrap_dense(T* data, const Ns&... ns) {
    auto extents = checked_extents<T>("wrap", ns...);
    return checked_view<Memory>(data, extents, extents.strides());
}

template <class Memory, class T, index_t Rank>
constexpr auto wrap_with_strides(const char* op, T* data, const array<index_t, Rank>& shape,
                                 const array<index_t, Rank>& strides) {
    check_shape(op, shape, sizeof(T));
    for (int k = 0; k < Rank; ++k) {
        index_t reach = most(shape[k], 1);
        if (strides[k] == INT64_MIN || !multiply_checked(reach, magnitude(strides[k])) ||
            !multiply_checked(reach, Rank * index_t{sizeof(T)}))
            fail<shape_error>(op, ": strides ", strides, " over shape ", shape,
                              " overflow 64 bits");
    }
    return checked_view<Memory>(data, dynamic_extents<Rank>(shape), strides, op);
}

template <stored X>
using view_of = basic_view<std::remove_pointer_t<decltype(data_of(std::declval<X&>()))>,
                           extents_t<X>, memory_t<X>>;

/// The standard's trait does not see through `__restrict`, but deduction does.
template <class T> void take_pointer(T*);
template <class P>
concept pointer =
    !std::is_array_v<P> && requires(const P& address) { detail::take_pointer(address); };

template <class R>
concept contiguous_source = !expression<R> && requires(R& range) {
    std::ranges::size(range);
    { std::ranges::begin(range) } -> std::contiguous_iterator;
};

template <class M>
concept mdspan_like = requires(const M& m) {
    M::rank();
    M::static_extent(0);
    m.extent(0);
    requires std::is_pointer_v<std::remove_cvref_t<decltype(m.data_handle())>>;
};

/// std::span and std::mdspan mark a dynamic extent with the largest size_t.
constexpr index_t from_std_extent(std::size_t extent) {
    return extent == std::dynamic_extent ? dyn : static_cast<index_t>(extent);
}

} // namespace detail

/// A row-major view of the elements at `data`.
/// @call wrap(T* data, integer... extents)
/// @like extents
/// @throws value_error if the pointer is null, and the shape is not empty.
template <class Pointer, class... Ns>
    requires detail::pointer<Pointer> && detail::shape_like<Ns...>
TENFOLD_INLINE constexpr auto wrap(const Pointer& data, const Ns&... extents) {
    return detail::wrap_dense<detail::host_memory>(data, extents...);
}

/// A view of a contiguous range: of rank 1, or with extents. A temporary that owns its elements
/// does not compile.
/// @throws shape_error if the extents do not cover the range exactly.
template <detail::contiguous_source R, class... Ns>
    requires detail::shape_like<Ns...> && std::ranges::enable_borrowed_range<std::remove_cvref_t<R>>
constexpr auto wrap(R&& range, const Ns&... extents) {
    const std::span elements(range);
    constexpr index_t static_size = detail::from_std_extent(decltype(elements)::extent);
    if constexpr (sizeof...(Ns) > 0) {
        const auto result = tenfold::wrap(elements.data(), extents...);
        if (result.size() != std::ssize(elements))
            detail::fail<shape_error>("wrap: a range of ", elements.size(),
                                      " elements does not have shape ", detail::shape_of(result));
        return result;
    } else if constexpr (static_size != dyn) {
        return tenfold::wrap(elements.data(), fixed<static_size>);
    } else {
        return tenfold::wrap(elements.data(), elements.size());
    }
}

/// @unlisted
template <detail::contiguous_source R, class... Ns>
    requires detail::shape_like<Ns...> && std::is_lvalue_reference_v<R> &&
             (!std::ranges::enable_borrowed_range<std::remove_cvref_t<R>>)
constexpr auto wrap(R&& container TENFOLD_LIFETIMEBOUND, const Ns&... extents) {
    return tenfold::wrap(std::span(container), extents...);
}

/// A view of a whole tensor or view.
template <detail::borrowed X> constexpr auto wrap(X&& x) { return detail::view_of<X>(x); }
template <detail::borrowed X>
    requires std::remove_cvref_t<X>::keeps_elements
constexpr auto wrap(X&& x TENFOLD_LIFETIMEBOUND) {
    return detail::view_of<X>(x);
}

/// A view of the same bits as another 16-bit type, of which one is `half` or `bfloat16`. It is how
/// those pass to and from CUDA's and Eigen's own, or `std::uint16_t`.
template <class T, detail::borrowed X>
    requires(sizeof(T) == 2 && sizeof(detail::value_t<X>) == 2 && std::is_trivially_copyable_v<T> &&
             (detail::float16<T> || detail::float16<detail::value_t<X>>))
auto reinterpret(X&& x) {
    using element =
        std::conditional_t<std::is_const_v<std::remove_pointer_t<decltype(detail::data_of(x))>>,
                           const T, T>;
    return detail::basic_view<element, detail::extents_t<X>, detail::memory_t<X>>(
        reinterpret_cast<element*>(detail::data_of(x)), detail::extents_of(x),
        detail::strides_of(x));
}

/// A pointer or a range, with its extents in braces.
/// @call wrap(pointer_or_range, {integer...} extents)
template <class Source, std::size_t N>
    requires(!expression<Source>)
constexpr auto wrap(Source&& source, const detail::any_integer (&extents)[N]) {
    return tenfold::wrap(std::forward<Source>(source), detail::to_array(extents));
}

/// A view with the extents and strides of a std::mdspan, or of anything with its interface.
template <detail::mdspan_like M> constexpr auto wrap(const M& source) {
    if constexpr (requires { typename M::reference; })
        static_assert(
            std::is_lvalue_reference_v<typename M::reference>,
            "tenfold: wrap reads memory directly, so it cannot honour this mdspan's accessor");
    constexpr int rank = static_cast<int>(M::rank());
    constexpr auto statics = [] {
        detail::dims<rank> all{};
        for (std::size_t k = 0; index_t & extent : all)
            extent = detail::from_std_extent(M::static_extent(k++));
        return all;
    }();
    detail::dims<rank> shape{}, strides{};
    if constexpr (rank > 0) { // rank 0 has no `stride`
        for (std::size_t k = 0; index_t & extent : shape)
            extent = detail::to_index(source.extent(k++));
        for (std::size_t k = 0; index_t & stride : strides)
            stride = detail::to_index(source.stride(k++));
    }
    return detail::checked_view<detail::host_memory>(source.data_handle(),
                                                     detail::extents_for<statics>(shape), strides);
}

/// A view with any strides, in elements. `data` is the element at index 0.
/// @like extents
/// @throws value_error if the pointer is null, and the shape is not empty.
/// @throws shape_error if the strides reach past 64 bits.
template <class T, std::size_t Rank>
constexpr auto wrap_strided(T* data, const detail::any_integer (&shape)[Rank],
                            const detail::any_integer (&strides)[Rank]) {
    return detail::wrap_with_strides<detail::host_memory>(
        "wrap_strided", data, detail::to_dims(shape), detail::to_dims(strides));
}
template <class T, detail::integer I, std::size_t Rank>
constexpr auto wrap_strided(T* data, const std::array<I, Rank>& shape,
                            const detail::any_integer (&strides)[Rank]) {
    return detail::wrap_with_strides<detail::host_memory>(
        "wrap_strided", data, detail::to_dims(shape), detail::to_dims(strides));
}
template <class T, detail::integer I, detail::integer J, std::size_t Rank>
constexpr auto wrap_strided(T* data, const std::array<I, Rank>& shape,
                            const std::array<J, Rank>& strides) {
    return detail::wrap_with_strides<detail::host_memory>(
        "wrap_strided", data, detail::to_dims(shape), detail::to_dims(strides));
}

} // namespace tenfold
