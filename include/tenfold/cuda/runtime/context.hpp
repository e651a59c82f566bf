// What tenfold keeps for each device, in a form that outlives cudaDeviceReset.
#pragma once

#include <tenfold/cuda/runtime/faults.hpp>
#include <tenfold/cuda/runtime/status.hpp>

#include <map>
#include <mutex>

namespace tenfold::detail {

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
        return all[device];
    }

    fault_record& faults() { return faults_; }

    /// Where kernels find the record.
    fault_record* faults_for_kernels() {
        const std::lock_guard lock(guard_);
        return pin();
    }

    /// A number that changes with each reset. Handles from an earlier generation are gone.
    int generation() {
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
    int generation_ = 0;

    fault_record* pinned_address() const noexcept {
        cudaPointerAttributes found{};
        const bool is_pinned = cudaPointerGetAttributes(&found, &faults_) == cudaSuccess &&
                               found.type == cudaMemoryTypeHost;
        return is_pinned ? static_cast<fault_record*>(found.devicePointer) : nullptr;
    }

    fault_record* pin() {
        if (fault_record* const address = pinned_address()) return address;
        check_cuda(cudaHostRegister(&faults_, sizeof faults_, cudaHostRegisterMapped), pinning);
        ++generation_;
        return pinned_address();
    }
};

} // namespace tenfold::detail
