// The back ends that run on the calling thread: `simd`, and `plain` where that is built without
// xsimd.
#pragma once

#include "op.hpp"

#include <tenfold/tenfold.hpp>

namespace opdb::inline TENFOLD_ABI {

/// A back end lives for one call, and may hold what it copies to its own memory.
struct backend {
#ifdef TENFOLD_NO_SIMD
    static constexpr const char* name = "plain";
#else
    static constexpr const char* name = "simd";
#endif
    static constexpr auto policy = tenfold::seq;

    /// Where this back end reads an operand's element 0.
    template <class T> const T* place(const operand& x) const {
        return static_cast<const T*>(x.memory.get()) + x.offset;
    }

    template <tenfold::expression X> void fetch(const X& x, run& into) const {
        into.add(tenfold::eval(policy, x));
    }

    /// Whether an expression that is not empty runs here in earnest.
    template <tenfold::expression X> bool supports([[maybe_unused]] const X& x) const {
#ifdef TENFOLD_NO_SIMD
        return true;
#else
        return tenfold::explain(policy, x).vectorized;
#endif
    }
};

} // namespace opdb::inline TENFOLD_ABI
