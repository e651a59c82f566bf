tenfold_find_boost()
tenfold_find_eigen()
tenfold_find_dlpack()

# The reference and Boost.Test, which do not depend on how tenfold is configured.
add_library(test_support OBJECT support/check.cpp support/naive.cpp support/values.cpp)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(test_support PRIVATE TENFOLD_NO_SIMD)
target_compile_options(test_support PRIVATE -O2)
target_link_libraries(test_support PUBLIC tenfold_boost tenfold_flags)
add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PRIVATE tenfold_boost tenfold_flags)
target_compile_options(test_main PRIVATE -O0)

# Each file is one Boost.Test suite. Those of a set compile as a few units, which share the headers,
# the planner and many kernels.
set(kernel_suites
  plan/random_chains_test.cpp
  plan/random_reductions_test.cpp
  plan/random_scans_test.cpp
  plan/random_gathers_test.cpp)
set(long_suites
  plan/plan_test.cpp
  plan/blocks_test.cpp
  plan/deep_test.cpp
  plan/routes_test.cpp
  tensor/tie_test.cpp
  ops/large_test.cpp
  ops/reductions_test.cpp
  ops/pitfalls_test.cpp
  ops/scans_test.cpp
  simd/math_test.cpp)
set(short_suites
  io/npy_test.cpp
  io/print_test.cpp
  tensor/tensor_test.cpp
  tensor/view_test.cpp
  ops/degenerate_test.cpp
  ops/elementwise_test.cpp
  ops/eager_test.cpp
  ops/indexing_test.cpp
  ops/number_types_test.cpp
  plan/packing_test.cpp)

function(add_suites name library optimisation)
  add_executable(${name}_test ${ARGN})
  target_compile_options(${name}_test PRIVATE $<$<CONFIG:Release>:${optimisation}>)
  target_link_libraries(${name}_test PRIVATE ${library} tenfold_eigen test_support test_main)
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 5)
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

find_package(OpenMP COMPONENTS CXX)
if(TENFOLD_TEST_CORE)
  add_suites(kernels tenfold_simd -O2 ${kernel_suites})
  add_suites(long tenfold_simd -O1 ${long_suites})
  add_suites(short tenfold_simd -O0 ${short_suites})
  if(TARGET OpenMP::OpenMP_CXX)
    add_suites(threads tenfold_simd -O1 cpu/threads_test.cpp)
    target_link_libraries(threads_test PRIVATE OpenMP::OpenMP_CXX)
    set_tests_properties(threads PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
  endif()

  add_suites(interop tenfold_simd -O0 interop/eigen_test.cpp interop/dlpack_test.cpp
             interop/standard_test.cpp tensor/allocation_test.cpp)
  target_link_libraries(interop_test PRIVATE tenfold_dlpack $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
  find_package(CUDAToolkit QUIET) # for its mdspan
  if(CUDAToolkit_FOUND)
    target_include_directories(interop_test SYSTEM
      PRIVATE ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_INCLUDE_DIRS}/cccl)
  endif()
endif()

option(TENFOLD_TEST_PLAIN "Also build the tests of the kernels without xsimd" ON)
if(TENFOLD_TEST_PLAIN)
  add_suites(plain tenfold_plain -O1 ${kernel_suites} plan/plan_test.cpp)
endif()

option(TENFOLD_TEST_FUZZ "Also build the libFuzzer target, which needs clang" OFF)
if(TENFOLD_TEST_FUZZ)
  add_subdirectory(fuzz)
endif()

# These run on a GPU, and in an emulation of one.
set(device_suites random_chains_test.cpp random_reductions_test.cpp schedule_test.cpp
                  random_scans_test.cpp random_gathers_test.cpp results_test.cpp
                  repeats_test.cpp floats_test.cpp deep_test.cpp products_test.cpp)
option(TENFOLD_TEST_EMULATION "Also run the emulated CUDA back end" ON)
if(TENFOLD_TEST_EMULATION)
  add_subdirectory(emulation)
endif()

set(op_rows rows/arithmetic.cpp rows/math.cpp rows/scans.cpp rows/shapes.cpp
            rows/logic.cpp rows/reductions.cpp rows/eager.cpp rows/products.cpp)

include(build/refusals.cmake)
include(docs/snippets.cmake)
option(TENFOLD_TEST_BUILDS "Also test how the headers compile, link and install" ON)
if(TENFOLD_TEST_BUILDS AND TENFOLD_TEST_CORE)
  add_subdirectory(build)
endif()
if(TENFOLD_TEST_CORE)
  add_subdirectory(docs)
endif()
add_subdirectory(opdb)
add_subdirectory(mpi)
if(NOT "$ENV{TENFOLD_ORACLE_DIR}" STREQUAL "")
  add_subdirectory(oracle)
endif()

if(TENFOLD_BUILD_CUDA)
  add_subdirectory(cuda)
endif()
