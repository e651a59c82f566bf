// Fourier transforms by cuFFT.
#pragma once

#include <tenfold/cuda/algorithm/fourier.hpp>
#include <tenfold/cuda/runtime/runtime.hpp>
#include <tenfold/signal/plan_cache.hpp>

#include <cufftXt.h>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

inline void check_cufft(cufftResult status, const char* doing) {
    if (status != CUFFT_SUCCESS)
        fail<cuda_error>(doing, ": cufftResult ", static_cast<int>(status));
}

/// A plan belongs to one device. One from before a reset can be neither used nor destroyed.
class cufft_plan {
  public:
    cufft_plan(device_context& context, int generation)
        : context_(context), generation_(generation) {
        check_cufft(cufftCreate(&handle_), planning);
    }
    cufft_plan(const cufft_plan&) = delete;
    ~cufft_plan() {
        if (context_.is_still(generation_)) cufftDestroy(handle_);
    }

    /// Its workspace comes with each call, so that it can serve any stream.
    void prepare(cufftType type, long long length, long long lines) {
        length_ = length;
        check_cufft(cufftSetAutoAllocation(handle_, 0), planning);
        check_cufft(cufftMakePlanMany64(handle_, 1, &length, nullptr, 1, 0, nullptr, 1, 0, type,
                                        lines, &workspace_bytes_),
                    planning);
    }

    /// An estimate of its tables.
    index_t bytes() const { return length_ * index_t{sizeof(cufftDoubleComplex)}; }

    void run(const cuda_runtime& runtime, void* from, void* to, bool is_inverse) const {
        const auto workspace = runtime.allocate(static_cast<index_t>(workspace_bytes_));
        check_cufft(cufftSetStream(handle_, runtime.stream), "fft");
        if (workspace_bytes_ > 0) check_cufft(cufftSetWorkArea(handle_, workspace.get()), "fft");
        check_cufft(cufftXtExec(handle_, from, to, is_inverse ? CUFFT_INVERSE : CUFFT_FORWARD),
                    "fft");
    }

  private:
    static constexpr const char* planning = "planning a transform";

    device_context& context_;
    int generation_;
    cufftHandle handle_{};
    index_t length_ = 0;
    std::size_t workspace_bytes_ = 0;
};

template <class In, class Out>
void fourier(const cuda_runtime& runtime, const fourier_call<In, Out>& call) {
    constexpr bool is_float = std::same_as<fourier_real_t<In>, float>;
    constexpr cufftType type = !is_complex<In>    ? (is_float ? CUFFT_R2C : CUFFT_D2Z)
                               : !is_complex<Out> ? (is_float ? CUFFT_C2R : CUFFT_Z2D)
                                                  : (is_float ? CUFFT_C2C : CUFFT_Z2Z);
    device_context& context = device_context::current();
    const int generation = context.prepare();
    const plan_cache::lease<cufft_plan> plan(
        {call.length, call.lines, type, context.device(), generation}, [&] {
            const outside_capture setting_up;
            auto made = std::make_shared<cufft_plan>(context, generation);
            made->prepare(type, call.length, call.lines);
            return made;
        });
    plan->run(runtime, call.from, call.to, call.is_inverse);
}

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
