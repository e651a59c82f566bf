// What tenfold keeps for each device, in a form that outlives cudaDeviceReset.
#pragma once

#include <tenfold/cuda/runtime/faults.hpp>
#include <tenfold/cuda/runtime/status.hpp>

#include <map>
#include <mutex>

// These only change settings, which a stand-in for CUDA such as an interpreter of PTX does not
// have.
#pragma weak cudaThreadExchangeStreamCaptureMode
#pragma weak cudaDeviceGetMemPool
#pragma weak cudaMemPoolGetAttribute
#pragma weak cudaMemPoolSetAttribute

namespace tenfold::detail {

/// While it lives, this thread may set things up although some stream is being captured.
class outside_capture {
  public:
    outside_capture() { exchange(); }
    outside_capture(const outside_capture&) = delete;
    ~outside_capture() { exchange(); }

  private:
    cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;

    void exchange() {
        if (cudaThreadExchangeStreamCaptureMode) cudaThreadExchangeStreamCaptureMode(&mode_);
    }
};

/// The fault record is the host's own memory, which a reset unpins but cannot free. Finding it
/// unpinned is also how a reset is noticed. It has a page to itself, as pages are what is pinned.
class alignas(4096) device_context {
  public:
    static device_context& current() {
        static std::mutex guard;
        static auto& all = *new std::map<int, device_context>; // kernels may outlive main
        int device = 0;
        check_cuda(cudaGetDevice(&device), pinning);
        const std::lock_guard lock(guard);
        return all.try_emplace(device, device).first->second;
    }

    explicit device_context(int device) : device_(device) {}

    int device() const { return device_; }

    fault_record& faults() { return faults_; }

    /// Where kernels find the record.
    fault_record* faults_for_kernels() {
        const std::lock_guard lock(guard_);
        return pin();
    }

    /// Sets the device up if need be, and gives a number that changes with each reset. Handles from
    /// an earlier generation are gone.
    int prepare() {
        const std::lock_guard lock(guard_);
        pin();
        return generation_;
    }
    bool is_still(int generation) noexcept {
        const std::lock_guard lock(guard_);
        return generation == generation_ && pinned_address() != nullptr;
    }

  private:
    static constexpr const char* pinning = "preparing pinned memory";

    fault_record faults_{};
    std::mutex guard_;
    int device_, generation_ = 0;

    fault_record* pinned_address() const noexcept {
        cudaPointerAttributes found{};
        const bool is_pinned = cudaPointerGetAttributes(&found, &faults_) == cudaSuccess &&
                               found.type == cudaMemoryTypeHost;
        return is_pinned ? static_cast<fault_record*>(found.devicePointer) : nullptr;
    }

    fault_record* pin() {
        if (fault_record* const address = pinned_address()) return address;
        const outside_capture setting_up;
        keep_freed_memory();
        check_cuda(cudaHostRegister(&faults_, sizeof faults_, cudaHostRegisterMapped), pinning);
        ++generation_;
        return pinned_address();
    }

    /// Unless told otherwise, a pool gives its memory back at each synchronisation, and mapping it
    /// again takes longer than most kernels.
    void keep_freed_memory() const {
        if (!cudaDeviceGetMemPool) return;
        constexpr const char* doing = "preparing the pool of memory";
        cudaMemPool_t pool{};
        std::uint64_t kept = 0, all = UINT64_MAX;
        check_cuda(cudaDeviceGetMemPool(&pool, device_), doing);
        check_cuda(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), doing);
        if (kept == 0)
            check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &all), doing);
    }
};

} // namespace tenfold::detail
