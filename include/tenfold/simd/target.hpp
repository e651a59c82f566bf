// Whether xsimd is used, and the inline namespace that keeps differently compiled code apart.
#pragma once

#include <tenfold/core/config.hpp>

// xsimd does not compile under nvcc.
#if !defined(TENFOLD_NO_SIMD) && !defined(__CUDACC__)
#if __has_include(<xsimd/xsimd.hpp>)
#include <xsimd/config/xsimd_config.hpp>
#if XSIMD_VERSION_MAJOR * 100 + XSIMD_VERSION_MINOR >= 1302 &&                                     \
    (XSIMD_WITH_SSE2 || XSIMD_WITH_NEON64)
#define TENFOLD_HAS_SIMD 1
#endif
#endif
#ifndef TENFOLD_HAS_SIMD
#pragma message("tenfold: using plain loops, as SIMD needs xsimd 13.2 or later on x86 or Arm64. "  \
                "Define TENFOLD_NO_SIMD to silence this.")
#endif
#endif

// On Windows, g++ puts wide registers on the stack with moves that need more alignment than it has
// (GCC bug 54412). The unaligned moves are as quick.
#if defined(_WIN64) && defined(__AVX__) && !defined(__clang__)
asm(R"(.ifndef .Ltenfold_moves_unaligned
.set .Ltenfold_moves_unaligned, 1
.macro vmovaps operands:vararg; vmovups \operands; .endm
.macro vmovapd operands:vararg; vmovupd \operands; .endm
.macro vmovdqa operands:vararg; vmovdqu \operands; .endm
.macro vmovdqa32 operands:vararg; vmovdqu32 \operands; .endm
.macro vmovdqa64 operands:vararg; vmovdqu64 \operands; .endm
.endif)");
#endif

#if defined(__AVX512VBMI2__)
#define TENFOLD_ABI_ISA avx512vbmi2
#elif defined(__AVX512BW__)
#define TENFOLD_ABI_ISA avx512bw
#elif defined(__AVX512F__)
#define TENFOLD_ABI_ISA avx512f
#elif defined(__AVX2__)
#define TENFOLD_ABI_ISA avx2
#elif defined(__AVX__)
#define TENFOLD_ABI_ISA avx
#elif defined(__SSE4_2__)
#define TENFOLD_ABI_ISA sse42
#elif defined(__SSE4_1__)
#define TENFOLD_ABI_ISA sse41
#elif defined(__SSSE3__)
#define TENFOLD_ABI_ISA ssse3
#else
#define TENFOLD_ABI_ISA base
#endif

#if defined(__FMA__) || defined(__FMA4__) || defined(__ARM_FEATURE_FMA) || defined(__FP_FAST_FMA)
#define TENFOLD_HAS_FMA 1
#define TENFOLD_ABI_FMA _fma
#else
#define TENFOLD_ABI_FMA
#endif

#if defined(__CUDACC__)
#define TENFOLD_ABI_LIBRARY _nvcc
#elif !defined(TENFOLD_HAS_SIMD)
#define TENFOLD_ABI_LIBRARY _plain
#elif XSIMD_VERSION_MAJOR == 13
#define TENFOLD_ABI_LIBRARY _xsimd13
#else
#define TENFOLD_ABI_LIBRARY _xsimd14
#endif

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#define TENFOLD_ABI_MATH _fast
#else
#define TENFOLD_ABI_MATH
#endif

#define TENFOLD_PASTE(a, b, c, d) a##b##c##d
#define TENFOLD_JOIN(a, b, c, d) TENFOLD_PASTE(a, b, c, d)

/// The inline namespace of all code that depends on the compiler flags. Tensors and views are
/// outside it, so that they pass between object files.
#define TENFOLD_ABI                                                                                \
    TENFOLD_JOIN(TENFOLD_ABI_ISA, TENFOLD_ABI_FMA, TENFOLD_ABI_LIBRARY, TENFOLD_ABI_MATH)

namespace tenfold::detail::inline TENFOLD_ABI {

/// As a default template argument, puts that namespace into the symbol of a member of a tensor or
/// a view that evaluates.
struct this_abi;

/// See `shared_types`.
namespace abi_types {

template <class T> struct hidden {
    struct key {
        using type = T;
    };
};

} // namespace abi_types
using namespace abi_types;

/// Stands for T as a template argument, but leads argument-dependent lookup nowhere. So a formula's
/// type brings in neither the namespace of our ops nor that of a user's function.
template <class T> using key_of = typename hidden<T>::key;

} // namespace tenfold::detail::inline TENFOLD_ABI
