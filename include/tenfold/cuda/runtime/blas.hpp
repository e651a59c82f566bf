// Matrix products by cuBLAS.
#pragma once

#include <tenfold/cuda/algorithm/matmul.hpp>
#include <tenfold/cuda/runtime/runtime.hpp>

#include <cublas_v2.h>

#include <map>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

inline void check_cublas(cublasStatus_t status, const char* doing) {
    if (status != CUBLAS_STATUS_SUCCESS)
        fail<cuda_error>(doing, ": ", cublasGetStatusString(status), " (",
                         cublasGetStatusName(status), ")");
}

/// A handle is slow to make, belongs to one device, and holds a stream, so each thread keeps its
/// own. One from before a reset can be neither used nor destroyed.
class blas_handle {
  public:
    static const blas_handle& current() {
        thread_local std::map<device_context*, blas_handle> of_device;
        device_context& context = device_context::current();
        blas_handle& kept = of_device.try_emplace(&context, context).first->second;
        if (const int now = context.prepare(); kept.generation_ != now) {
            const outside_capture setting_up;
            check_cuda(cudaDeviceGetAttribute(&kept.architecture_,
                                              cudaDevAttrComputeCapabilityMajor, context.device()),
                       "starting cuBLAS");
            check_cublas(cublasCreate(&kept.handle_), "starting cuBLAS");
            kept.generation_ = now;
        }
        return kept;
    }

    operator cublasHandle_t() const { return handle_; }

    /// What NVIDIA advises. With a workspace of its own, cuBLAS picks the same routine whatever
    /// other streams are doing.
    index_t workspace_bytes() const { return index_t{architecture_ >= 9 ? 32 : 4} << 20; }

    explicit blas_handle(device_context& context) : context_(context) {}
    blas_handle(const blas_handle&) = delete;
    ~blas_handle() {
        if (context_.is_still(generation_)) cublasDestroy(handle_);
    }

  private:
    device_context& context_;
    cublasHandle_t handle_ = nullptr;
    int generation_ = none, architecture_ = 0;
};

template <simd::one_of<float, double> T>
void gemm(const cuda_runtime& runtime, const gemm_call<T>& call) {
    constexpr auto routine = [] {
        if constexpr (std::same_as<T, float>) return cublasSgemmStridedBatched_64;
        else return cublasDgemmStridedBatched_64;
    }();
    const auto& [a, b, out, m, n, k, count] = call;
    const T one = 1, zero = 0;
    const blas_handle& handle = blas_handle::current();
    const auto workspace = runtime.allocate(handle.workspace_bytes());
    check_cublas(cublasSetStream(handle, runtime.stream), "matmul"); // this forgets the workspace
    check_cublas(cublasSetWorkspace(handle, workspace.get(),
                                    static_cast<std::size_t>(handle.workspace_bytes())),
                 "matmul");
    check_cublas(routine(handle, a.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N,
                         b.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N, m, n, k, &one, a.data,
                         a.leading, a.step, b.data, b.leading, b.step, &zero, out.data, out.leading,
                         out.step, count),
                 "matmul");
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
