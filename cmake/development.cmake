# The flags of tenfold's own programs. None of them reaches a project that uses the library.
include(CheckCXXCompilerFlag)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(TENFOLD_ARCH native CACHE STRING "The -march of the tests, examples and benchmarks")
option(TENFOLD_TEST_CORE "Build the tests and examples for one process on a CPU, with xsimd" ON)

add_library(tenfold_flags INTERFACE)
target_compile_features(tenfold_flags INTERFACE cxx_std_20)
target_compile_options(tenfold_flags INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wconversion;-Wshadow;-Werror>"
  $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-psabi>
  "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;-Xcompiler=-Wall,-Wextra>")

string(MAKE_C_IDENTIFIER TENFOLD_HAS_MARCH_${TENFOLD_ARCH} has_march)
check_cxx_compiler_flag(-march=${TENFOLD_ARCH} ${has_march})
if(${has_march})
  target_compile_options(tenfold_flags INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-march=${TENFOLD_ARCH}>)
else()
  tenfold_skip("instructions beyond the compiler's default" "it refuses -march=${TENFOLD_ARCH}")
endif()

# What tenfold::precompiled holds, built once for all the programs here: with SIMD, and without.
foreach(name simd plain)
  add_library(tenfold_${name} STATIC EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/src/precompiled.cpp)
  target_compile_definitions(tenfold_${name} PUBLIC TENFOLD_PRECOMPILED)
  target_link_libraries(tenfold_${name} PUBLIC tenfold::tenfold tenfold_flags)
endforeach()
target_compile_definitions(tenfold_plain PUBLIC TENFOLD_NO_SIMD)

if(TENFOLD_BUILD_CUDA)
  set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "The GPUs to compile for")
  enable_language(CUDA)
  add_custom_target(cuda_programs)
endif()
