// The back ends on the CPU: `simd`, or without xsimd `plain` and, with OpenMP, `threads`.
#pragma once

#include "op.hpp"

#include <tenfold/tenfold.hpp>

namespace opdb::inline OPDB_NAMESPACE {

/// A back end lives for one call, and may hold what it copies to its own memory.
struct backend {
    template <class T> static constexpr bool compiles = true;

    std::string_view name;

#ifndef TENFOLD_NO_SIMD
    static constexpr std::array names{"simd"};
    tenfold::sequenced_policy policy = tenfold::seq;
#elif defined(_OPENMP)
    // One type of policy serves both, so that the rows compile once. The samples are small.
    static constexpr std::array names{"plain", "threads"};
    tenfold::parallel_policy policy =
        name == "plain" ? tenfold::par.threads(1) : tenfold::par.threads(3).grain(1);
#else
    static constexpr std::array names{"plain"};
    tenfold::sequenced_policy policy = tenfold::seq;
#endif

    /// Where this back end reads an operand's element 0.
    template <class T> const T* place(const operand& x) const {
        return static_cast<const T*>(x.memory.get()) + x.offset;
    }

    template <tenfold::expression X> void fetch(const X& x, run& into) const {
        into.add(tenfold::eval(policy, x));
    }

    /// Whether an expression that is not empty runs here in earnest.
    template <tenfold::expression X> bool supports(const X& x) const {
        const tenfold::explanation plan = tenfold::explain(policy, x);
        if (plan.text.find("inline") != std::string::npos) return true; // a short vector's loop
        if (name == "threads") return plan.threads == 3 || x.size() < 100;
        return plan.vectorized == (name == "simd");
    }
};

} // namespace opdb::inline OPDB_NAMESPACE
