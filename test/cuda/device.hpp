// Where the suites in this folder run: on a GPU when nvcc compiles them, else in an emulation.
#pragma once

#ifdef __CUDACC__
#include <tenfold/cublas.hpp>
#else
#include "emulation/runtime.hpp"
#endif

namespace device::inline TENFOLD_ABI {

#ifdef __CUDACC__
inline constexpr const char* name = "cuda";
inline constexpr auto policy = tenfold::gpu;

template <tenfold::expression X> auto put(const X& x) { return tenfold::to_device(x); }
template <tenfold::expression X> auto get(const X& x) { return tenfold::to_host(x); }

/// One that the default stream does not wait for.
class stream {
  public:
    stream() {
        tenfold::detail::check_cuda(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking),
                                    "making a stream");
    }
    stream(const stream&) = delete;
    ~stream() { cudaStreamDestroy(handle_); }

    operator cudaStream_t() const { return handle_; }

  private:
    cudaStream_t handle_ = nullptr;
};

/// What an action puts on a stream.
class graph {
  public:
    template <std::invocable F> graph(cudaStream_t on, F action) : on_(on) {
        cudaGraph_t captured = nullptr;
        check(cudaStreamBeginCapture(on, cudaStreamCaptureModeGlobal));
        try {
            action();
        } catch (...) {
            cudaStreamEndCapture(on, &captured);
            cudaGetLastError();
            throw;
        }
        check(cudaStreamEndCapture(on, &captured));
        check(cudaGraphInstantiate(&handle_, captured));
        cudaGraphDestroy(captured);
    }
    graph(const graph&) = delete;
    ~graph() { cudaGraphExecDestroy(handle_); }

    void launch() const { check(cudaGraphLaunch(handle_, on_)); }

  private:
    cudaStream_t on_;
    cudaGraphExec_t handle_ = nullptr;

    static void check(cudaError_t status) { tenfold::detail::check_cuda(status, "using a graph"); }
};
#else
inline constexpr const char* name = "cuda_emulated";
inline constexpr auto policy = emulation::policy;

template <tenfold::expression X> auto put(const X& x) {
    const auto values = tenfold::eval(x);
    tenfold::detail::result_under_t<decltype(policy), X> result(tenfold::detail::uninitialized_t{},
                                                                tenfold::detail::extents_of(x));
    std::copy(values.begin(), values.end(), result.begin());
    return result;
}
template <tenfold::expression X> auto get(const X& x) {
    const auto result = tenfold::eval(policy, x);
    policy.synchronize();
    return tenfold::detail::memory_traits<emulation::memory>::on_host(result);
}
#endif

} // namespace device::inline TENFOLD_ABI
