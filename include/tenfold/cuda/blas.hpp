// Matrix products by cuBLAS.
#pragma once

#include <tenfold/cuda/matmul.hpp>
#include <tenfold/cuda/runtime.hpp>

#include <cublas_v2.h>

#include <map>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

inline void check_cublas(cublasStatus_t status, const char* doing) {
    if (status != CUBLAS_STATUS_SUCCESS)
        fail<cuda_error>(doing, ": ", cublasGetStatusString(status), " (",
                         cublasGetStatusName(status), ")");
}

/// A handle is slow to make, belongs to one device, and holds a stream, so each thread keeps its
/// own.
inline cublasHandle_t blas_handle() {
    struct destroy {
        // This fails only once the context is gone.
        void operator()(cublasHandle_t handle) const { cublasDestroy(handle); }
    };
    thread_local std::map<int, std::unique_ptr<cublasContext, destroy>> of_device;
    int device = 0;
    check_cuda(cudaGetDevice(&device), "matmul");
    auto& handle = of_device[device];
    if (handle == nullptr) {
        cublasHandle_t made = nullptr;
        check_cublas(cublasCreate(&made), "starting cuBLAS");
        handle.reset(made);
    }
    return handle.get();
}

template <simd::one_of<float, double> T>
void gemm(const cuda_runtime& runtime, const gemm_call<T>& call) {
    constexpr auto routine = [] {
        if constexpr (std::same_as<T, float>) return cublasSgemmStridedBatched_64;
        else return cublasDgemmStridedBatched_64;
    }();
    const auto& [a, b, out, m, n, k, count] = call;
    const T one = 1, zero = 0;
    const cublasHandle_t handle = blas_handle();
    check_cublas(cublasSetStream(handle, runtime.stream), "matmul");
    check_cublas(routine(handle, a.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N,
                         b.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N, m, n, k, &one, a.data,
                         a.leading, a.step, b.data, b.leading, b.step, &zero, out, m, m * n, count),
                 "matmul");
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
