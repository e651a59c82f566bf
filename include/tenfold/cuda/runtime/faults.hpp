// Errors that depend on element values. A kernel cannot throw, so it leaves a note for the host.
#pragma once

#include <tenfold/expr/gather.hpp>

#include <atomic>

namespace tenfold::detail {

/// It lives in host memory that kernels can write.
struct fault_record {
    int divided_by_zero;
    const char* op; ///< null, or the one that met a bad index
    index_t index, extent;
};

inline namespace TENFOLD_ABI {
namespace gpu {

/// Any number of threads may write a word, and one of their values stays.
template <class T> TENFOLD_DEVICE void publish(T& word, T value) {
#ifdef __CUDACC__
    const_cast<volatile T&>(word) = value;
    __threadfence_system();
#else
    std::atomic_ref(word).store(value);
#endif
}

TENFOLD_DEVICE void note_bad_index(fault_record& faults, const index_range& range, index_t index) {
    publish(faults.index, index);
    publish(faults.extent, range.extent);
    publish(faults.op, range.op);
}

/// Clears the record, and throws what it held.
inline void throw_faults(fault_record& faults) {
    const bool divided = std::atomic_ref(faults.divided_by_zero).exchange(0) != 0;
    if (const char* const op = std::atomic_ref(faults.op).exchange(nullptr))
        index_range{op, faults.extent}.refuse(faults.index);
    if (divided)
        fail<value_error>("remainder, fmod or floor_divide: integer division by zero in a kernel");
}

} // namespace gpu
} // namespace TENFOLD_ABI
} // namespace tenfold::detail
