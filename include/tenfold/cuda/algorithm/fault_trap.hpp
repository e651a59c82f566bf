// Lets a write find out, without waiting, whether what selects its elements had a fault.
#pragma once

#include <tenfold/cuda/policy.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::gpu {

/// What the kernels after a trap ask.
struct trapped_faults {
    fault_record *own, *reported;

    /// Whether there was one. Thread 0 passes it on to the host.
    TENFOLD_DEVICE bool stop(index_t thread) const {
        if (thread == 0 && own->divided_by_zero != 0) publish(reported->divided_by_zero, 1);
        if (thread == 0 && own->op != nullptr)
            note_bad_index(*reported, {own->op, own->extent}, own->index);
        return own->divided_by_zero != 0 || own->op != nullptr;
    }
};

struct clear_faults {
    fault_record* record;
    TENFOLD_DEVICE void operator()(index_t) const { *record = {}; }
};

/// Keeps the faults of what runs under `watched()` apart from those of other statements.
template <device_runtime Runtime> class fault_trap {
  public:
    explicit fault_trap(const policy<Runtime>& on) : on_(on), record_(on.runtime, 1) {
        const for_each_kernel<clear_faults> clear{{record_.data()}, 1};
        on.runtime.launch(clear.size(), clear);
    }

    policy<Runtime> watched() const {
        policy<Runtime> result = on_;
        result.runtime.trap = record_.data();
        return result;
    }
    trapped_faults faults() const { return {record_.data(), on_.runtime.faults()}; }

  private:
    policy<Runtime> on_;
    temporary<fault_record, Runtime> record_;
};

} // namespace tenfold::detail::inline TENFOLD_ABI::gpu
