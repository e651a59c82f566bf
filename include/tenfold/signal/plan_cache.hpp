// Keeps the plans of Fourier transforms between statements. A plan has scratch of its own, so a
// thread takes it out while it uses it.
#pragma once

#include <tenfold/core/aggregates.hpp>

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

namespace tenfold::detail {

/// It is the same for all compiler flags, as its lock also guards FFTW's planner.
class plan_cache {
    using plan_key = dims<5>;
    struct entry {
        const void* type;
        plan_key key;
        index_t bytes;
        std::shared_ptr<void> plan;
    };

  public:
    /// A plan that is kept under a key, or else the one that `make` returns.
    template <class Plan> class lease {
      public:
        template <std::invocable F> lease(const plan_key& key, F make) {
            if (all().take(&type, key, own_)) return;
            const std::shared_ptr<Plan> made = make();
            own_.push_back({&type, key, made->bytes(), made});
        }
        lease(const lease&) = delete;
        lease& operator=(const lease&) = delete;
        ~lease() { all().keep(own_); }

        Plan& operator*() const { return *static_cast<Plan*>(own_.front().plan.get()); }
        Plan* operator->() const { return &**this; }

      private:
        static inline char type = 0; // its address names Plan
        std::list<entry> own_;
    };

    /// Plans are destroyed under it.
    static std::mutex& guard() { return all().guard_; }

  private:
    static constexpr std::size_t most_plans = 128;
    static constexpr index_t most_bytes = 256 << 20;

    std::mutex guard_;
    std::list<entry> idle_; ///< the latest first
    index_t bytes_ = 0;

    static plan_cache& all() {
        static plan_cache& cache = *new plan_cache; // a static destructor may still transform
        return cache;
    }

    bool take(const void* type, const plan_key& key, std::list<entry>& into) {
        const std::lock_guard lock(guard_);
        const auto found = std::ranges::find_if(
            idle_, [&](const entry& e) { return e.type == type && e.key == key; });
        if (found == idle_.end()) return false;
        bytes_ -= found->bytes;
        into.splice(into.end(), idle_, found);
        return true;
    }

    void keep(std::list<entry>& one) noexcept {
        const std::lock_guard lock(guard_);
        if (one.front().bytes > most_bytes) return one.clear();
        bytes_ += one.front().bytes;
        idle_.splice(idle_.begin(), one);
        for (; idle_.size() > most_plans || bytes_ > most_bytes; idle_.pop_back())
            bytes_ -= idle_.back().bytes;
    }
};

} // namespace tenfold::detail
