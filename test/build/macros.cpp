// Every header after the macros of <windows.h>, which must survive them.
#define min(a, b) ((a) < (b) ? (a) : (b)) // NOLINT(readability-identifier-naming)
#define max(a, b) ((a) < (b) ? (b) : (a)) // NOLINT(readability-identifier-naming)

#include <tenfold/eigen.hpp>
#include <tenfold/npy.hpp>

static_assert(min(1, 2) + max(1, 2) == 3);
