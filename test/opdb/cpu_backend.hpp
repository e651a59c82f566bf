// The back ends on the CPU: `simd`, or without xsimd `plain` and, with OpenMP, `threads`.
#pragma once

#include "op.hpp"
#include "support/ways.hpp"

#include <tenfold/tenfold.hpp>

namespace opdb::inline OPDB_NAMESPACE {

/// A back end lives for one call, and may hold what it copies to its own memory.
struct backend {

    std::string_view name;

#ifndef TENFOLD_NO_SIMD
    static constexpr std::array names{"simd", "simd_planned"};
    either_way<> policy{{}, name != "simd"};
#elif defined(_OPENMP)
    // One type of policy serves both, so that the rows compile once. The samples are small.
    static constexpr std::array names{"plain", "threads"};
    int threads = name == "plain" ? 1 : 3;
    either_way<tenfold::parallel_policy> policy{
        tenfold::par.threads(threads).grain(1), threads > 1, {threads, 1}};
#else
    static constexpr std::array names{"plain", "plain_planned"};
    either_way<> policy{{}, name != "plain"};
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
        auto planning = policy; // the light way gives few elements no lanes
        planning.plans = true;
        const tenfold::explanation plan = tenfold::explain(planning, x);
        if (plan.text.find("unrolled") != std::string::npos) return true;
        if (name == "threads") return plan.threads == 3 || x.size() < 100;
        return plan.vectorized == name.starts_with("simd");
    }
};

} // namespace opdb::inline OPDB_NAMESPACE
