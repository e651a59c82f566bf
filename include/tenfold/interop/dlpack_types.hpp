// Element types and memories as DLPack names them.
#pragma once

#include <tenfold/tensor/memory.hpp>

#include <dlpack/dlpack.h>

#if !defined(DLPACK_MAJOR_VERSION) || DLPACK_MAJOR_VERSION != 1
#error "tenfold: <tenfold/dlpack.hpp> needs DLPack 1.x"
#endif

namespace tenfold::detail::dlpack {

template <class T>
concept element =
    std::integral<std::remove_const_t<T>> || float16<std::remove_const_t<T>> ||
    simd::one_of<std::remove_const_t<T>, float, double, std::complex<float>, std::complex<double>>;

template <element T>
inline constexpr DLDataType type_of{std::same_as<T, bool>          ? kDLBool
                                    : is_complex<T>                ? kDLComplex
                                    : std::same_as<T, bfloat16>    ? kDLBfloat
                                    : kind_of<T> == kind::floating ? kDLFloat
                                    : std::is_signed_v<T>          ? kDLInt
                                                                   : kDLUInt,
                                    8 * sizeof(T), 1};

/// As in "float32".
inline std::string name_of(DLDataType type) {
    constexpr const char* kinds[] = {"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
    return concatenate(type.code < std::size(kinds)
                           ? concatenate(kinds[type.code], type.bits)
                           : concatenate("code ", type.code, " of ", type.bits, " bits"),
                       type.lanes == 1 ? "" : concatenate(" in ", type.lanes, " lanes"));
}

template <class Memory> DLDevice device_of([[maybe_unused]] const void* data) {
    if constexpr (std::same_as<Memory, host_memory>) return {kDLCPU, 0};
    else return {kDLCUDA, memory_traits<Memory>::device_of(data)};
}

/// Throws unless an evaluation in Memory can reach what is on the device.
template <class Memory> void require_reachable(DLDevice device) {
    const DLDeviceType type = device.device_type;
    if constexpr (std::same_as<Memory, host_memory>) {
        if (type == kDLCUDA || type == kDLCUDAManaged)
            fail<value_error>("from_dlpack: the tensor is on CUDA device ", device.device_id,
                              "; take it with from_dlpack<T, Rank>(gpu, tensor)");
        if (type != kDLCPU && type != kDLCUDAHost && type != kDLROCMHost)
            fail<value_error>("from_dlpack: device type ", int{type}, " is not the CPU");
    } else {
        if (type != kDLCUDA && type != kDLCUDAManaged)
            fail<value_error>("from_dlpack: device type ", int{type}, " is not CUDA");
        const int current = memory_traits<Memory>::device_of(nullptr);
        if (type == kDLCUDA && device.device_id != current)
            fail<value_error>("from_dlpack: the tensor is on CUDA device ", device.device_id,
                              ", but the current device is ", current);
    }
}

} // namespace tenfold::detail::dlpack
