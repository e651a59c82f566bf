// The part of tenfold::precompiled for <tenfold/npz.hpp>.
#if __has_include(<zip.h>)
#define TENFOLD_SOURCE
#include <tenfold/once/npz.hpp>
#endif
