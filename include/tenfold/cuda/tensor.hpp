// Tensors and views in device memory, and the copies to and from it.
#pragma once

#include <tenfold/algorithm/eager.hpp>
#include <tenfold/cuda/gpu.hpp>
#include <tenfold/tensor/tensor.hpp>
#include <tenfold/tensor/wrap.hpp>

#include <thrust/device_ptr.h>
#include <thrust/device_vector.h>

/// @page cuda CUDA
/// These need nvcc. Any call that reaches the CUDA runtime throws `cuda_error` if that fails. See
/// [the guide](../cuda.md).

namespace tenfold {

template <class T, index_t... Es> class device_tensor;

namespace detail {

template <> struct memory_traits<device_memory> {
    template <class T, class Extents>
    using tensor_type = typename with_extents<device_tensor, T, Extents>::type;
    template <class T> using pointer = thrust::device_ptr<T>;

    /// Only on a named stream does it come from the pool.
    template <class T> static T* allocate(index_t count, const gpu_policy& on = {}) {
        static_assert(std::is_trivially_copyable_v<T>,
                      "tenfold: a device tensor's elements must be trivially copyable");
        constexpr const char* doing = "allocating a device tensor";
        const index_t bytes = count * index_t{sizeof(T)};
        void* memory = nullptr;
        if (on.runtime.names_stream()) memory = on.runtime.allocate(bytes, doing).release();
        else check_cuda(cudaMalloc(&memory, static_cast<std::size_t>(bytes)), doing);
        return static_cast<T*>(memory);
    }
    /// After all the work on the device that owns it, which cudaFree does not promise.
    template <class T> static void deallocate(T* first, index_t) noexcept {
        cudaPointerAttributes owner{};
        int current = 0;
        const bool is_elsewhere = cudaPointerGetAttributes(&owner, first) == cudaSuccess &&
                                  cudaGetDevice(&current) == cudaSuccess && owner.device != current;
        if (is_elsewhere) cudaSetDevice(owner.device);
        await();
        const outside_capture freeing; // the wait has ended any capture with an error
        cudaFree(first);
        if (is_elsewhere) cudaSetDevice(current);
    }

    /// A copy, a read or a free that names no stream comes after the work on all of them: the
    /// default stream would not wait for one that is non-blocking. This fails only once the context
    /// is broken, which the next checked call reports.
    static void await() noexcept { cudaDeviceSynchronize(); }

    /// The device that holds some memory, or for null the current one.
    static int device_of(const void* memory) {
        cudaPointerAttributes found{};
        check_cuda(memory == nullptr ? cudaGetDevice(&found.device)
                                     : cudaPointerGetAttributes(&found, memory),
                   "finding a tensor's device");
        return found.device;
    }

    template <class T> static void copy(const T* from, index_t count, T* to) {
        if (count != 0) await();
        gpu::cuda_runtime{}.copy(from, count, to);
    }
    template <class T> static T read(const T* element) {
        await();
        T value;
        gpu::cuda_runtime{}.read(element, 1, &value);
        return value;
    }
    /// After the work on one stream.
    template <class Tensor>
    static auto on_host(const Tensor& x, const gpu::cuda_runtime& runtime = {}) {
        typename memory_traits<host_memory>::tensor_type<value_t<Tensor>, extents_t<Tensor>> result(
            uninitialized_t{}, extents_of(x));
        runtime.read(data_of(x), x.size(), result.data());
        return result;
    }
};

} // namespace detail

/// A tensor in the current device's memory. Its iterators and `data()` are `thrust::device_ptr`s.
template <class T, index_t... Es>
class device_tensor
    : public detail::basic_tensor<T, detail::extents<Es...>, detail::device_memory> {
    using base = detail::basic_tensor<T, detail::extents<Es...>, detail::device_memory>;
    static_assert(!detail::gpu::is_long_double<T>,
                  "tenfold: a GPU has no long double; use double on the device");

  public:
    using base::base;
    using base::operator=;
    using iterator = thrust::device_ptr<T>;
    using const_iterator = thrust::device_ptr<const T>;

    // Spelled out for their `&`, so that a temporary gets the assignment that warns.
    device_tensor() = default;
    device_tensor(const device_tensor&) = default;
    device_tensor(device_tensor&&) = default;
    device_tensor& operator=(const device_tensor&) & = default;
    device_tensor& operator=(device_tensor&&) & = default;
    ~device_tensor() = default;
};

template <class T, index_t... Es, class Memory>
device_tensor(const expression_base<T, detail::extents<Es...>, Memory>&) -> device_tensor<T, Es...>;

/// A `view` of device memory.
template <class T, index_t... Es>
using device_view = detail::basic_view<T, detail::extents<Es...>, detail::device_memory>;

/// An `any_expression` of device tensors. It runs as a launch of its own.
template <class T, index_t... Es>
using device_expression = detail::sealed_node<T, detail::extents<Es...>, detail::device_memory>;

/// A row-major view of device memory, or a view of a named `device_vector`.
/// @like extents
/// @throws value_error if the pointer is null, and the shape is not empty.
template <class T, class... Ns>
    requires detail::shape_like<Ns...>
auto wrap(thrust::device_ptr<T> data, const Ns&... extents) {
    return detail::wrap_dense<detail::device_memory>(data.get(), extents...);
}
template <class T, class Allocator> auto wrap(thrust::device_vector<T, Allocator>& vector) {
    return tenfold::wrap(vector.data(), vector.size());
}
template <class T, class Allocator> auto wrap(const thrust::device_vector<T, Allocator>& vector) {
    return tenfold::wrap(vector.data(), vector.size());
}
template <class T, class Allocator>
void wrap(const thrust::device_vector<T, Allocator>&&) = delete; // the view would dangle

/// A view of device memory with any strides, in elements.
/// @like extents
/// @throws value_error if the pointer is null, and the shape is not empty.
/// @throws shape_error if the strides reach past 64 bits.
template <class T, std::size_t Rank>
auto wrap_strided(thrust::device_ptr<T> data, const detail::any_integer (&shape)[Rank],
                  const detail::any_integer (&strides)[Rank]) {
    return detail::wrap_with_strides<detail::device_memory>(
        "wrap_strided", data.get(), detail::to_dims(shape), detail::to_dims(strides));
}

template <class T, detail::integer I, detail::integer J, std::size_t Rank>
auto wrap_strided(thrust::device_ptr<T> data, const std::array<I, Rank>& shape,
                  const std::array<J, Rank>& strides) {
    return detail::wrap_with_strides<detail::device_memory>(
        "wrap_strided", data.get(), detail::to_dims(shape), detail::to_dims(strides));
}

inline namespace TENFOLD_ABI {

/// The value of a host expression, in device memory. It waits for the policy's stream, or without a
/// policy for all.
template <expression X> auto to_device(const gpu_policy& policy, const X& x) {
    if constexpr (detail::owned_in<X, detail::host_memory>) {
        detail::result_under_t<gpu_policy, X> result(detail::uninitialized_t{},
                                                     detail::extents_of(x), policy);
        policy.runtime.copy(x.data(), x.size(), detail::data_of(result));
        return result;
    } else {
        return tenfold::to_device(policy, detail::evaluated_aside(seq, x));
    }
}

/// The value of a device expression, in host memory. It waits for the policy's stream, or without a
/// policy for all.
template <expression X> auto to_host(const gpu_policy& policy, const X& x) {
    using traits = detail::memory_traits<detail::device_memory>;
    if constexpr (detail::owned_in<X, detail::device_memory>)
        return traits::on_host(x, policy.runtime);
    else
        return traits::on_host(detail::transient(policy, tenfold::eval(policy, x)), policy.runtime);
}

// These come after the work on every stream.

template <expression X> auto to_device(const X& x) {
    detail::await<detail::device_memory>();
    return tenfold::to_device(gpu, x);
}
template <expression X> auto to_host(const X& x) {
    detail::await<detail::device_memory>();
    return tenfold::to_host(gpu, x);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
