// from_dlpack.
#pragma once

#include <tenfold/interop/dlpack_types.hpp>
#include <tenfold/tensor/wrap.hpp>

/// @page interop

namespace tenfold {
namespace detail::dlpack {

/// The second is how producers from before DLPack 1.0 give a tensor.
template <class M>
concept managed_tensor = simd::one_of<M, DLManagedTensorVersioned, DLManagedTensor>;

template <element T, int Rank, class Memory> auto view_of(const DLTensor& from) {
    constexpr DLDataType wanted = type_of<std::remove_const_t<T>>;
    require_reachable<Memory>(from.device);
    if (from.dtype.code != wanted.code || from.dtype.bits != wanted.bits || from.dtype.lanes != 1)
        fail<value_error>("from_dlpack: the tensor holds ", name_of(from.dtype), ", not ",
                          name_of(wanted));
    if (from.ndim != Rank)
        fail<shape_error>("from_dlpack: the tensor has rank ", from.ndim, ", not rank ", Rank);
    if (Rank > 0 && from.shape == nullptr) fail<value_error>("from_dlpack: the shape is null");

    dims<Rank> shape{};
    std::copy_n(from.shape, Rank, shape.begin());
    check_shape("from_dlpack", shape, sizeof(T));
    // Before DLPack 1.2, null strides meant row-major.
    auto strides = row_major_strides(shape);
    if (from.strides != nullptr) std::copy_n(from.strides, Rank, strides.begin());

    void* const first = from.data == nullptr || product(shape) == 0
                            ? nullptr
                            : static_cast<std::byte*>(from.data) + from.byte_offset;
    if (reinterpret_cast<std::uintptr_t>(first) % alignof(T) != 0)
        fail<value_error>("from_dlpack: the data is not aligned to ", alignof(T), " bytes");
    return wrap_with_strides<Memory>("from_dlpack", static_cast<T*>(first), shape, strides);
}

} // namespace detail::dlpack

/// A view that owns `tensor`, which may also be an unversioned `DLManagedTensor`. Its deleter runs
/// when the last copy of the view, and of any formula that took it as a temporary, is gone; or at
/// once, if this throws. The policy `gpu` takes a tensor on the current CUDA device.
/// @throws shape_error if the rank differs.
/// @throws value_error if the pointer is null; if the element type, the device or the major version
/// differs; if the data is misaligned; or if it is read-only and T is not const.
template <detail::dlpack::element T, int Rank, execution_policy Policy,
          detail::dlpack::managed_tensor Managed>
auto from_dlpack(const Policy&, Managed* tensor) {
    using memory = typename Policy::memory_type;
    if (tensor == nullptr) detail::fail<value_error>("from_dlpack: the tensor is null");
    std::shared_ptr<const void> owner(tensor, [](Managed* self) {
        detail::await<memory>(); // the producer may reuse the memory at once
        if (self->deleter != nullptr) self->deleter(self);
    });
    if constexpr (std::same_as<Managed, DLManagedTensorVersioned>) {
        if (tensor->version.major != DLPACK_MAJOR_VERSION)
            detail::fail<value_error>("from_dlpack: the tensor is of DLPack ",
                                      tensor->version.major, ".", tensor->version.minor,
                                      ", not 1.x");
        if (!std::is_const_v<T> && (tensor->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0)
            detail::fail<value_error>(
                "from_dlpack: the tensor is read-only; take it with from_dlpack<const T, Rank>");
    }
    return detail::shared_view<T, detail::dynamic_extents<Rank>, memory>(
        detail::dlpack::view_of<T, Rank, memory>(tensor->dl_tensor), std::move(owner));
}

inline namespace TENFOLD_ABI {

template <detail::dlpack::element T, int Rank, detail::dlpack::managed_tensor Managed>
auto from_dlpack(Managed* tensor) {
    return tenfold::from_dlpack<T, Rank>(seq, tensor);
}

} // namespace TENFOLD_ABI
} // namespace tenfold
