// What all users of OpenMP's threads need.
#pragma once

#include <tenfold/core/failure_of.hpp>
#include <tenfold/cpu/runtime.hpp>

#include <atomic>
#include <exception>
#include <omp.h>

namespace tenfold::detail::inline TENFOLD_ABI::cpu {

/// An exception may not leave a parallel region, so the first is kept for the caller.
class first_failure {
  public:
    /// Calls f unless something has failed.
    template <std::invocable F> void guard(F f) noexcept {
        if (has_failed_.load(std::memory_order_relaxed)) return;
        if (const auto failure = failure_of(f); failure && !has_failed_.exchange(true))
            exception_ = failure;
    }

    void rethrow() const {
        if (exception_) std::rethrow_exception(exception_);
    }

  private:
    std::atomic<bool> has_failed_ = false;
    std::exception_ptr exception_;
};

inline int threads_for(team_size team, index_t elements) {
    if (team.is_one(elements)) return 1;
    return static_cast<int>(least(
        elements / team.grain, team.most_threads > 0 ? team.most_threads : omp_get_max_threads()));
}

} // namespace tenfold::detail::inline TENFOLD_ABI::cpu
