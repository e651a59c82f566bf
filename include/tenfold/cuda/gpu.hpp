// The policy `gpu`.
#pragma once

#include <tenfold/cuda/algorithm/elements.hpp>
#include <tenfold/cuda/runtime/runtime.hpp>

/// @page cuda

namespace tenfold {
inline namespace TENFOLD_ABI {

/// Evaluates on the current device, asynchronously: `gpu.on(stream)`, `gpu.synchronize()`.
using gpu_policy = detail::gpu::policy<detail::gpu::cuda_runtime>;
inline constexpr gpu_policy gpu{};

/// @unlisted
template <expression X> auto elements(X&& x) { return tenfold::elements(gpu, std::forward<X>(x)); }

} // namespace TENFOLD_ABI

namespace detail::inline TENFOLD_ABI {
template <> inline constexpr auto default_policy<device_memory> = tenfold::gpu;
} // namespace detail::inline TENFOLD_ABI
} // namespace tenfold
