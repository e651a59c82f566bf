# The flags of tenfold's own programs. None of them reaches a project that uses the library.
include(CheckCXXCompilerFlag)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(TENFOLD_ARCH native CACHE STRING "The -march of the tests, examples and benchmarks")
option(TENFOLD_TEST_CORE "Build the tests and examples for one process on a CPU, with xsimd" ON)
option(TENFOLD_TEST_FULL "Also build those that take most of the time" ON)

option(TENFOLD_GPU_ONLY "Build only what runs on a GPU, and download nothing" OFF)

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

# The programs here differ in their optimisation, so they link src/ by hand, and share more of it than
# tenfold::precompiled would.
find_package(OpenMP COMPONENTS CXX)
function(tenfold_add_parts name base)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0.cpp" OUTPUT_VARIABLE sources)
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
  target_compile_definitions(${name} PUBLIC TENFOLD_PRECOMPILED)
  target_link_libraries(${name} PUBLIC ${base} PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
endfunction()

tenfold_add_parts(tenfold_simd "tenfold::tenfold;tenfold_flags" runtime kernels npy)
tenfold_add_parts(tenfold_plain "tenfold::tenfold;tenfold_flags" runtime kernels npy)
target_compile_definitions(tenfold_plain PUBLIC TENFOLD_NO_SIMD)

if(TENFOLD_BUILD_CUDA)
  set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "The GPUs to compile for")
  enable_language(CUDA)
  # ccache does not make the path in CMake's own -isystem=PATH relative, so another checkout would miss.
  set(CMAKE_INCLUDE_SYSTEM_FLAG_CUDA "-isystem ")
  add_custom_target(cuda_programs)

  # nvcc's files have a namespace of their own.
  file(CONFIGURE OUTPUT runtime.cu CONTENT
       "#include <runtime.cpp>\n#include <kernels.cpp>\n#include <npy.cpp>\n#include <cuda.cpp>\n")
  add_library(tenfold_nvcc STATIC EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/runtime.cu)
  target_include_directories(tenfold_nvcc PRIVATE src)
  target_compile_definitions(tenfold_nvcc PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:TENFOLD_PRECOMPILED>)
  target_link_libraries(tenfold_nvcc PUBLIC tenfold::tenfold tenfold_flags)
  include(cmake/ptx.cmake)
endif()
