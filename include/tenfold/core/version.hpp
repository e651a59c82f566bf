// The library's version. CMakeLists.txt reads it here.
#pragma once

// NOLINTBEGIN(modernize-macro-to-enum): they are for #if
#define TENFOLD_VERSION_MAJOR 0
#define TENFOLD_VERSION_MINOR 2
#define TENFOLD_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

/// 1.2.3 is 10203.
#define TENFOLD_VERSION                                                                            \
    (TENFOLD_VERSION_MAJOR * 10000 + TENFOLD_VERSION_MINOR * 100 + TENFOLD_VERSION_PATCH)
