// Every overload of the primitives, so that a qualified call finds them all.
#pragma once

// g++ 12 takes the deliberately undefined operands in its own AVX-512 intrinsics for mistakes.
#if __GNUC__ == 12 && defined(__AVX512F__) && !defined(__CUDACC__)
#define TENFOLD_SILENCES_INTRINSICS
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

#include <tenfold/simd/cache.hpp>
#include <tenfold/simd/complex.hpp>
#include <tenfold/simd/convert.hpp>
#include <tenfold/simd/divide.hpp>
#include <tenfold/simd/lanes.hpp>
#include <tenfold/simd/masked.hpp>
#include <tenfold/simd/move.hpp>
#include <tenfold/simd/pairs.hpp>
#include <tenfold/simd/scalar.hpp>
#include <tenfold/simd/sort.hpp>
#include <tenfold/simd/special.hpp>
#include <tenfold/simd/trigonometric.hpp>

#ifdef TENFOLD_SILENCES_INTRINSICS
#undef TENFOLD_SILENCES_INTRINSICS
#pragma GCC diagnostic pop
#endif

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// As many lanes of U as P has.
template <class P, class U> using rebind_t = decltype(simd::convert<U>(std::declval<P>()));

} // namespace tenfold::detail::inline TENFOLD_ABI::simd
