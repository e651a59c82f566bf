tenfold_find_boost()
tenfold_find_eigen()

# The reference and Boost.Test, which do not depend on how tenfold is configured.
add_library(test_support OBJECT support/check.cpp support/naive.cpp support/values.cpp)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(test_support PRIVATE TENFOLD_NO_SIMD)
target_compile_options(test_support PRIVATE -O2)
target_link_libraries(test_support PUBLIC tenfold_boost tenfold_flags)
add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PRIVATE tenfold_boost tenfold_flags)
target_compile_options(test_main PRIVATE -O0)

# Each file is one Boost.Test suite.
set(suites
  plan/random_chains_test.cpp
  plan/random_gathers_test.cpp
  plan/random_reductions_test.cpp
  plan/random_scans_test.cpp
  plan/plan_test.cpp
  simd/math_test.cpp)
set(front_end_suites
  io/npy_test.cpp
  io/print_test.cpp
  ops/degenerate_test.cpp
  ops/eager_test.cpp
  ops/elementwise_test.cpp
  ops/indexing_test.cpp
  ops/large_test.cpp
  ops/number_types_test.cpp
  ops/pitfalls_test.cpp
  ops/reductions_test.cpp
  ops/scans_test.cpp
  tensor/tensor_test.cpp
  tensor/view_test.cpp)

add_executable(simd_test ${suites} ${front_end_suites})
target_link_libraries(simd_test PRIVATE tenfold::tenfold tenfold_eigen test_support test_main)
add_test(NAME simd COMMAND simd_test)

# The suites that exercise kernels again, with no xsimd on the include path.
add_executable(plain_test ${suites})
target_compile_definitions(plain_test PRIVATE TENFOLD_NO_SIMD)
target_link_libraries(plain_test PRIVATE test_support test_main)
add_test(NAME plain COMMAND plain_test)

add_subdirectory(build)
add_subdirectory(opdb)
if(NOT "$ENV{TENFOLD_ORACLE_DIR}" STREQUAL "")
  add_subdirectory(oracle)
endif()

if(TENFOLD_BUILD_CUDA)
  add_executable(cuda_test cuda/main.cpp cuda/chains_test.cu cuda/reductions_test.cu cuda/tensor_test.cu)
  file(CONFIGURE OUTPUT cuda_alone.cu CONTENT "#include <tenfold/cuda.hpp>\n")
  target_sources(cuda_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/cuda_alone.cu)
  target_include_directories(cuda_test SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_link_libraries(cuda_test PRIVATE tenfold::tenfold test_support)
  add_test(NAME cuda COMMAND cuda_test)
  set_tests_properties(cuda PROPERTIES LABELS cuda SKIP_RETURN_CODE 77)
endif()
