#include "recorder.hpp"

#include <cublas_v2.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <set>
#include <utility>

namespace recorder {
namespace {

std::string calls;
std::set<const void*> pinned;
std::size_t resets = 0;
int current_device = 0;
cudaStream_t blas_stream = nullptr;
bool has_workspace = false;

cudaError_t noted(const std::string& call) {
    note(call);
    return cudaSuccess;
}
cudaError_t noted(const std::string& call, cudaStream_t on) {
    return noted(call + (on == stream ? " s" : on == nullptr ? " 0" : " ?"));
}

cublasHandle_t live_handle() {
    static std::array<char, 16> handles;
    return reinterpret_cast<cublasHandle_t>(&handles.at(resets));
}
cublasStatus_t used(cublasHandle_t handle) {
    if (handle != live_handle()) note("STALE HANDLE");
    return CUBLAS_STATUS_SUCCESS;
}

} // namespace

void note(const std::string& call) { calls += (calls.empty() ? "" : ", ") + call; }
std::string take_calls() { return std::exchange(calls, {}); }

void reset() {
    pinned.clear();
    ++resets;
}

} // namespace recorder

using namespace recorder;

cudaError_t cudaGetDevice(int* device) {
    *device = current_device;
    return cudaSuccess;
}
cudaError_t cudaSetDevice(int device) {
    current_device = device;
    return noted("device " + std::to_string(device));
}
cudaError_t cudaDeviceGetAttribute(int* major, cudaDeviceAttr, int) {
    *major = 9;
    return cudaSuccess;
}
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode*) { return cudaSuccess; }
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t*, int) { return cudaSuccess; }
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return cudaSuccess; }
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) {
    return noted("keep memory");
}
cudaError_t cudaDeviceSynchronize() { return noted("wait all"); }
cudaError_t cudaStreamSynchronize(cudaStream_t on) { return noted("wait", on); }

cudaError_t cudaMalloc(void** memory, size_t bytes) {
    *memory = std::calloc(bytes, 1);
    return cudaSuccess;
}
cudaError_t cudaMallocAsync(void** memory, size_t bytes, cudaStream_t on) {
    cudaMalloc(memory, bytes);
    return noted("scratch", on);
}
cudaError_t cudaFree(void* memory) {
    std::free(memory);
    return noted("free");
}
cudaError_t cudaFreeAsync(void* memory, cudaStream_t on) {
    std::free(memory);
    return noted("free", on);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind,
                            cudaStream_t on) {
    std::memcpy(to, from, bytes);
    return noted("copy", on);
}
cudaError_t cudaLaunchKernel(const void*, dim3, dim3, void**, size_t, cudaStream_t on) {
    return noted("launch", on);
}

cudaError_t cudaHostRegister(void* memory, size_t, unsigned) {
    return pinned.insert(memory).second ? noted("pin") : cudaErrorHostMemoryAlreadyRegistered;
}
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* found, const void* memory) {
    *found = {};
    if (!pinned.contains(memory)) return cudaSuccess;
    found->type = cudaMemoryTypeHost;
    found->devicePointer = const_cast<void*>(memory);
    return cudaSuccess;
}

const char* cublasGetStatusName(cublasStatus_t) { return ""; }
const char* cublasGetStatusString(cublasStatus_t) { return ""; }
cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    note("new handle");
    return used(*handle = live_handle());
}
cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    note("end handle");
    return used(handle);
}
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t on) {
    blas_stream = on;
    has_workspace = false;
    return used(handle);
}
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void*, size_t bytes) {
    has_workspace = bytes == 32 << 20;
    return used(handle);
}
cublasStatus_t cublasSgemmStridedBatched_64(cublasHandle_t handle, cublasOperation_t,
                                            cublasOperation_t, int64_t, int64_t, int64_t,
                                            const float*, const float*, int64_t, long long,
                                            const float*, int64_t, long long, const float*, float*,
                                            int64_t, long long, int64_t) {
    noted(has_workspace ? "gemm" : "GEMM IN THE COMMON WORKSPACE", blas_stream);
    return used(handle);
}
