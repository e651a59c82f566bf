// Compiler attributes, and the library's index type and limits.
#pragma once

#include <tenfold/core/version.hpp>

#include <cstddef>
#include <cstdint>

// Functions that run in a CUDA kernel too, and those that run only there, or in a test's emulation.
// The third macro goes before a template whose callees are host-only in some instantiations and
// device-only in others.
#ifdef __CUDACC__
#define TENFOLD_HD __host__ __device__
#define TENFOLD_DEVICE __device__ __forceinline__
#define TENFOLD_CALLS_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define TENFOLD_HD
#define TENFOLD_DEVICE inline
#define TENFOLD_CALLS_EITHER_SIDE
#endif

// Forced inlining would only slow the compiler down in an unoptimised build.
#ifdef __OPTIMIZE__
#define TENFOLD_ALWAYS_INLINE __attribute__((always_inline))
#else
#define TENFOLD_ALWAYS_INLINE
#endif
#define TENFOLD_INLINE TENFOLD_ALWAYS_INLINE inline

// But there, a call of a function that does next to nothing is most of the time.
#ifdef __OPTIMIZE__
#define TENFOLD_TINY
#else
#define TENFOLD_TINY __attribute__((always_inline))
#endif

// A kernel is FLAT: everything that it calls, which is marked FUSED, is inlined into it. g++ would
// optimise each level of forced inlining anew, so it gets to flatten the whole kernel at once.
#if defined(__OPTIMIZE__) && !defined(__clang__) && !defined(__CUDACC__)
#define TENFOLD_FLAT __attribute__((flatten))
#define TENFOLD_FUSED_LAMBDA
#else
#define TENFOLD_FLAT
#define TENFOLD_FUSED_LAMBDA TENFOLD_ALWAYS_INLINE
#endif
#define TENFOLD_FUSED TENFOLD_FUSED_LAMBDA inline

#if defined(__CUDA_ARCH__)
#define TENFOLD_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__) || !defined(__OPTIMIZE__)
#define TENFOLD_UNROLL
#else
#define TENFOLD_UNROLL _Pragma("GCC unroll 64")
#endif

#if defined(__CUDACC__) || defined(__clang__)
#define TENFOLD_UNROLL_TWICE
#else
#define TENFOLD_UNROLL_TWICE _Pragma("GCC unroll 2")
#endif

// Keeps nvcc from unrolling a loop whose count it does not know.
#ifdef __CUDA_ARCH__
#define TENFOLD_ROLLED _Pragma("unroll 1")
#else
#define TENFOLD_ROLLED
#endif

// The result refers to this argument, or to `*this`, so clang warns if it outlives that.
#if defined(__clang__) && !defined(__CUDACC__)
#define TENFOLD_LIFETIMEBOUND [[clang::lifetimebound]]
#else
#define TENFOLD_LIFETIMEBOUND
#endif

// nvcc would also warn of a discarded reference to such a class, and so of each assignment to one.
#ifdef __CUDACC__
#define TENFOLD_NODISCARD_ASSIGNABLE
#else
#define TENFOLD_NODISCARD_ASSIGNABLE [[nodiscard]]
#endif

// Marks the declaration of a function that depends on no formula. The public headers include its
// definition, unless TENFOLD_PRECOMPILED leaves that to the files in src/. The tag is what a linker
// says if those are missing, or have another instruction set.
#define TENFOLD_TAG gnu::abi_tag("needs_tenfold_precompiled_built_with_the_same_flags")
#if defined(TENFOLD_SOURCE)
#define TENFOLD_ONCE [[TENFOLD_TAG, gnu::used]]
#elif defined(TENFOLD_PRECOMPILED)
#define TENFOLD_ONCE [[TENFOLD_TAG]]
#else
#define TENFOLD_ONCE
#endif

namespace tenfold {

/// The type of extents, indices and strides.
using index_t = std::int64_t;

/// The highest rank of a tensor or an expression.
inline constexpr int max_rank = 16;

namespace detail {

/// Heap storage has this alignment whatever the compiler flags, so any object file may free it.
inline constexpr std::size_t storage_alignment = 64;

/// Wraps a concept in a static_assert, so that the compiler does not add how it is defined.
template <bool Condition> inline constexpr bool is_true = Condition;

/// The condition of a static_assert that fails once its template is used.
template <class> inline constexpr bool never = false;

// Argument-dependent lookup searches the namespaces of a type, of its bases and of its template
// arguments, where a function of ours could outbid the user's own. So the types that users hold
// are in this namespace, or in `abi_types` if they depend on the flags, and no function is.
namespace shared_types {

/// Where an expression's elements live. Scalars and generators go with any memory.
struct any_memory {};
struct host_memory {};
struct sharded_memory {}; ///< spread over MPI processes; the host's goes with it

} // namespace shared_types
using namespace shared_types;

} // namespace detail
} // namespace tenfold
