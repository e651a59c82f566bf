# Each example is also a test, of what it prints.
function(add_example source test expected)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE tenfold::tenfold tenfold_flags)
  if(source MATCHES "\\.cpp$")
    target_link_libraries(${name} PRIVATE tenfold_simd)
  endif()
  target_compile_definitions(${name} PRIVATE DIGITS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/data")
  add_test(NAME ${test} COMMAND ${name})
  set_tests_properties(${test} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

if(TENFOLD_TEST_CORE)
  add_example(digits.cpp demo
    "684 of 797 correct, mean confidence 0\\.951645.*agree on 797.*0 of 0 correct, mean confidence nan")
  add_example(kmeans.cpp kmeans "cluster 2 is empty.*mean squared distance: (1\\.?|0\\.9999)")
  add_example(edges.cpp edges "mean brightness 69\\.[01]")
  add_example(heat.cpp heat "100\\. +54\\.0. +25\\. +9\\.5. +0\\.")
endif()

if(TENFOLD_BUILD_CUDA)
  add_example(digits_gpu.cu cuda_demo "684 of 797 correct, mean confidence 0\\.9516")
  add_dependencies(cuda_programs digits_gpu)
  set_tests_properties(cuda_demo PROPERTIES
    LABELS cuda SKIP_REGULAR_EXPRESSION "InsufficientDriver|NoDevice")
endif()

if(MPI_CXX_FOUND)
  add_executable(digits_mpi digits_mpi.cpp)
  target_link_libraries(digits_mpi PRIVATE tenfold_simd MPI::MPI_CXX)
  target_compile_definitions(digits_mpi PRIVATE DIGITS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/data")
  add_mpi_test(mpi_demo 4 digits_mpi)
  set_tests_properties(mpi_demo PROPERTIES PASS_REGULAR_EXPRESSION
    "684 of 797 correct, mean confidence 0\\.95164.*0 of 0 correct, mean confidence nan")
endif()

option(TENFOLD_BUILD_PYTHON "Also build the Python extension, which needs pybind11 and NumPy" OFF)
if(TENFOLD_BUILD_PYTHON)
  tenfold_find_dlpack()
  add_subdirectory(python)
else()
  tenfold_skip("the Python extension" "TENFOLD_BUILD_PYTHON is off; the preset python runs it")
endif()
