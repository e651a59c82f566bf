// The twin of cuda/tensor.hpp: host memory that the types take for a device's.
#pragma once

#include <tenfold/tenfold.hpp>

#include <boost/iterator/iterator_adaptor.hpp>

namespace emulation {

struct memory {};

template <class T> struct pointer : boost::iterator_adaptor<pointer<T>, T*> {
    explicit pointer(T* first = nullptr) : pointer::iterator_adaptor_(first) {}
};

} // namespace emulation

namespace tenfold {

template <> struct detail::memory_traits<emulation::memory> : memory_traits<host_memory> {
    template <class T, class Extents>
    using tensor_type = basic_tensor<T, Extents, emulation::memory>;
    template <class T> using pointer = emulation::pointer<T>;

    template <class Tensor> static auto on_host(const Tensor& x) {
        memory_traits<host_memory>::tensor_type<value_t<Tensor>, extents_t<Tensor>> result(
            uninitialized_t{}, extents_of(x));
        std::copy_n(data_of(x), x.size(), result.data());
        return result;
    }
};

template <class T, class... Ns> auto wrap(emulation::pointer<T> data, const Ns&... extents) {
    return detail::wrap_dense<emulation::memory>(data.base(), extents...);
}

template <class T, std::size_t Rank>
auto wrap_strided(emulation::pointer<T> data, const std::array<index_t, Rank>& shape,
                  const std::array<index_t, Rank>& strides) {
    return detail::wrap_with_strides<emulation::memory>(
        "wrap_strided", data.base(), detail::to_dims(shape), detail::to_dims(strides));
}

template <class T, std::size_t Rank>
auto wrap_strided(emulation::pointer<T> data, const index_t (&shape)[Rank],
                  const index_t (&strides)[Rank]) {
    return wrap_strided(data, std::to_array(shape), std::to_array(strides));
}

} // namespace tenfold
