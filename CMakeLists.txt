cmake_minimum_required(VERSION 3.25)
file(STRINGS include/tenfold/core/version.hpp version REGEX "define TENFOLD_VERSION_")
string(REGEX REPLACE "[^0-9]+([0-9]+)[^0-9]+([0-9]+)[^0-9]+" "\\1.\\2." version "${version}")
project(tenfold VERSION ${version} LANGUAGES CXX
        DESCRIPTION "NumPy-style formulas, compiled to fused SIMD loops and CUDA kernels")

option(TENFOLD_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(TENFOLD_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TENFOLD_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(TENFOLD_BUILD_CUDA "Also build their CUDA parts, which needs nvcc" OFF)
option(TENFOLD_INSTALL "Add the rules for cmake --install" ${PROJECT_IS_TOP_LEVEL})

add_library(tenfold INTERFACE)
add_library(tenfold::tenfold ALIAS tenfold)
target_compile_features(tenfold INTERFACE cxx_std_20)
target_include_directories(tenfold INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# An unoptimised file has more sections than Windows' usual object format can number. The second
# option does for link-time optimisation what simd/target.hpp does for each file.
target_compile_options(tenfold INTERFACE
  $<$<AND:$<PLATFORM_ID:Windows>,$<COMPILE_LANG_AND_ID:CXX,GNU>>:-Wa$<COMMA>-mbig-obj$<COMMA>-muse-unaligned-vector-move>)

include(cmake/cuda.cmake)
tenfold_require_cuda_20(tenfold)

include(cmake/precompiled.cmake)
add_library(tenfold_precompiled INTERFACE)
add_library(tenfold::precompiled ALIAS tenfold_precompiled)
tenfold_fill_precompiled(tenfold_precompiled ${PROJECT_SOURCE_DIR}/src)

include(cmake/dispatch.cmake)

include(cmake/xsimd.cmake)
if(TENFOLD_BUILD_EXAMPLES OR TENFOLD_BUILD_TESTS OR TENFOLD_BUILD_BENCHMARKS)
  include(cmake/skipped.cmake)
  include(cmake/dependencies.cmake)
  include(cmake/development.cmake)
  include(cmake/mpi.cmake)
  enable_testing()
  if(NOT TENFOLD_GPU_ONLY)
    tenfold_provide_xsimd()
  endif()
endif()
tenfold_use_xsimd(tenfold)

include(cmake/fft.cmake)
tenfold_use_fft(tenfold ${TENFOLD_FFT})

if(TENFOLD_INSTALL)
  include(cmake/install.cmake)
endif()
if(TENFOLD_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(TENFOLD_BUILD_TESTS)
  add_subdirectory(test)
endif()
if(TENFOLD_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
