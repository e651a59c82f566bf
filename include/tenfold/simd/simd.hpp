// Every overload of the primitives, so that a qualified call finds them all.
#pragma once

#include <tenfold/simd/cache.hpp>
#include <tenfold/simd/convert.hpp>
#include <tenfold/simd/divide.hpp>
#include <tenfold/simd/lanes.hpp>
#include <tenfold/simd/scalar.hpp>
#include <tenfold/simd/special.hpp>
#include <tenfold/simd/trigonometric.hpp>

namespace tenfold::detail::inline TENFOLD_ABI::simd {

/// As many lanes of U as P has.
template <class P, class U> using rebind_t = decltype(simd::convert<U>(std::declval<P>()));

} // namespace tenfold::detail::inline TENFOLD_ABI::simd
