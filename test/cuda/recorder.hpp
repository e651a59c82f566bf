// A stand-in for the parts of CUDA and cuBLAS that tenfold calls. It runs no kernel, and notes what
// was asked of which stream.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

namespace recorder {

/// A stream that shows as "s". The default one shows as "0".
inline const auto stream = reinterpret_cast<cudaStream_t>(0x100);

/// The calls since the last time, such as "launch s, wait s".
std::string take_calls();
void note(const std::string& call);

/// As cudaDeviceReset: pinned memory and cuBLAS's handles are gone, and using one is noted.
void reset();

} // namespace recorder
