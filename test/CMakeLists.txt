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
  ops/folds_test.cpp
  ops/norm_test.cpp
  simd/math_test.cpp)
set(short_suites
  io/npy_test.cpp
  io/print_test.cpp
  tensor/tensor_test.cpp
  tensor/view_test.cpp
  tensor/habits_test.cpp
  ops/degenerate_test.cpp
  ops/elementwise_test.cpp
  ops/eager_test.cpp
  ops/indexing_test.cpp
  ops/number_types_test.cpp
  ops/float16_test.cpp
  plan/packing_test.cpp
  plan/pad_test.cpp
  ops/selection_test.cpp
  ops/numpy_test.cpp
  ops/exactness_test.cpp
  ops/random_test.cpp)

function(add_suites name library optimisation)
  add_executable(${name}_test ${ARGN})
  target_compile_options(${name}_test PRIVATE $<$<CONFIG:Release>:${optimisation}>)
  target_link_libraries(${name}_test PRIVATE ${library} tenfold_eigen test_support test_main)
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

option(TENFOLD_TEST_BUILDS "Also test how the headers compile, link and install" ON)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(REGEX MATCH -fsanitize= is_sanitized "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")

find_package(OpenMP COMPONENTS CXX)
if(NOT TARGET OpenMP::OpenMP_CXX)
  tenfold_skip("every test on threads" "OpenMP was not found")
endif()
if(NOT TENFOLD_BUILD_EXAMPLES)
  tenfold_skip("the examples" "TENFOLD_BUILD_EXAMPLES is off")
endif()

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
             interop/einsum_test.cpp interop/product_tiles_test.cpp interop/standard_test.cpp
             tensor/allocation_test.cpp)
  target_link_libraries(interop_test PRIVATE tenfold_dlpack $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
  find_package(CUDAToolkit QUIET) # for its mdspan
  if(CUDAToolkit_FOUND)
    target_include_directories(interop_test SYSTEM
      PRIVATE ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_INCLUDE_DIRS}/cccl)
  else()
    tenfold_skip("wrapping CUDA's mdspan" "the CUDA toolkit was not found")
  endif()

  if(is_sanitized)
    tenfold_skip("the decompositions" "Eigen's take minutes to compile under the sanitizers")
  else()
    add_suites(linalg tenfold_plain -O1 interop/linalg_test.cpp interop/linalg_accuracy_test.cpp)
    target_link_libraries(linalg_test PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
  endif()
  find_package(BLAS QUIET)
  if(BLAS_FOUND AND TENFOLD_TEST_BUILDS)
    add_suites(blas tenfold_plain -O0 interop/blas_test.cpp)
    target_compile_definitions(blas_test PRIVATE EIGEN_USE_BLAS)
    target_link_libraries(blas_test PRIVATE BLAS::BLAS -Wl,--wrap=sgemm_)
  else()
    tenfold_skip("products by a BLAS" "none was found, or TENFOLD_TEST_BUILDS is off")
  endif()
  add_subdirectory(io)
else()
  tenfold_skip("the suites with xsimd, the manual, the examples and installing"
               "TENFOLD_TEST_CORE is off; the preset test runs them")
endif()

option(TENFOLD_TEST_PLAIN "Also build the tests of the kernels without xsimd" ON)
if(TENFOLD_TEST_PLAIN)
  add_suites(plain tenfold_plain -O1 ${kernel_suites} plan/plan_test.cpp)
else()
  tenfold_skip("the kernels on plain loops, and the op database on those and on threads"
               "TENFOLD_TEST_PLAIN is off; the preset backends runs them")
endif()

option(TENFOLD_TEST_FUZZ "Also build the libFuzzer target, which needs clang" OFF)
if(TENFOLD_TEST_FUZZ)
  add_subdirectory(fuzz)
else()
  tenfold_skip("fuzzing" "TENFOLD_TEST_FUZZ is off; the preset sanitize runs it, with clang")
endif()

# These run on a GPU, and in an emulation of one.
set(device_suites random_chains_test.cpp random_reductions_test.cpp schedule_test.cpp
                  random_scans_test.cpp random_gathers_test.cpp results_test.cpp
                  repeats_test.cpp floats_test.cpp float16_test.cpp deep_test.cpp products_test.cpp)
option(TENFOLD_TEST_EMULATION "Also run the emulated CUDA back end" ON)
if(TENFOLD_TEST_EMULATION)
  add_subdirectory(emulation)
else()
  tenfold_skip("emulated CUDA" "TENFOLD_TEST_EMULATION is off; the preset backends runs it")
endif()

set(op_rows rows/arithmetic.cpp rows/math.cpp rows/scans.cpp rows/shapes.cpp
            rows/repetitions.cpp rows/generators.cpp rows/logic.cpp rows/reductions.cpp
            rows/eager.cpp rows/products.cpp rows/selections.cpp rows/statistics.cpp)

include(build/refusals.cmake)
include(docs/snippets.cmake)
set(check_only ${CMAKE_CXX_COMPILER_LAUNCHER} ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -DTENFOLD_NO_SIMD
               -I${PROJECT_SOURCE_DIR}/include)
if(TENFOLD_TEST_BUILDS) # under `backends` too, which CI builds with the other compiler
  add_refusals(advice build/advice.cpp ${check_only})
  add_refusals(warned build/warned.cpp ${check_only} -Wall -Werror)
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    add_refusals(dangling build/dangling.cpp ${check_only} -Werror)
  else()
    tenfold_skip("the warnings of dangling views" "only clang gives them")
  endif()
endif()
if(TENFOLD_TEST_BUILDS AND TENFOLD_TEST_CORE)
  add_subdirectory(build)
elseif(TENFOLD_TEST_CORE)
  tenfold_skip("how the headers compile, link and install"
               "TENFOLD_TEST_BUILDS is off; the preset test runs that")
endif()
if(TENFOLD_TEST_CORE)
  add_subdirectory(docs)
endif()
add_subdirectory(opdb)
add_subdirectory(mpi)
if(NOT "$ENV{TENFOLD_ORACLE_DIR}" STREQUAL "")
  add_subdirectory(oracle)
else()
  tenfold_skip("PyTorch's answers" "TENFOLD_ORACLE_DIR is not set")
endif()

if(TENFOLD_BUILD_CUDA)
  add_subdirectory(cuda)
else()
  tenfold_skip("CUDA with nvcc" "TENFOLD_BUILD_CUDA is off; the preset cuda runs it")
endif()

# The tests read these when they run, which in a workflow is in the same environment.
if(NOT "$ENV{TENFOLD_TEST_SLOW}" STREQUAL 1)
  tenfold_skip("tensors past 2^31 elements, dense accuracy sweeps, and more hard matrices and trials of CUDA kernels"
               "TENFOLD_TEST_SLOW is not 1")
endif()
if(NOT "$ENV{TENFOLD_TEST_BACKENDS}" STREQUAL "")
  tenfold_skip("the op database on other back ends" "TENFOLD_TEST_BACKENDS is $ENV{TENFOLD_TEST_BACKENDS}")
endif()

if(NOT is_sanitized)
  tenfold_skip("ASan and UBSan" "the flags have no -fsanitize; the preset sanitize adds it")
endif()
if(NOT build_type MATCHES REL)
  tenfold_skip("the full sizes of the tests" "the build type is not an optimised one")
endif()
tenfold_skip("lint, other compilers and other processors" ".ci/run checks them")
