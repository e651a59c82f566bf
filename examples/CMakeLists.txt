# A compiler cache that serves several checkouts needs commands without their paths.
set(digits_dir ${CMAKE_CURRENT_SOURCE_DIR}/data)
if(DEFINED ENV{CCACHE_BASEDIR})
  set(digits_dir examples/data)
endif()

# Each example is also a test, of what it prints.
function(add_example source test expected)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  if(source MATCHES "\\.cpp$")
    target_link_libraries(${name} PRIVATE tenfold_simd)
  else()
    target_link_libraries(${name} PRIVATE tenfold_nvcc)
  endif()
  target_compile_definitions(${name} PRIVATE DIGITS_DIR="${digits_dir}")
  add_test(NAME ${test} COMMAND ${name} ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${test} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

if(TENFOLD_TEST_CORE)
  add_example(digits.cpp demo
    "684 of 797 correct, mean confidence 0\\.951645.*agree on 797.*0 of 0 correct, mean confidence nan")
endif()
if(TENFOLD_TEST_CORE AND TENFOLD_TEST_FULL)
  add_example(kmeans.cpp kmeans "cluster 2 is empty.*mean squared distance: (1\\.?|0\\.9999)")
  add_example(edges.cpp edges "fused into each tile.*with (29[89]|300). pixels on edges"
              ${CMAKE_CURRENT_BINARY_DIR}/edges.pgm)
  add_example(patterns.cpp patterns "under the drops is 0\\.497503"
              ${CMAKE_CURRENT_BINARY_DIR}/patterns.pgm 3)
  add_example(heat.cpp heat "100\\. +54\\.0. +25\\. +9\\.5. +0\\.")
endif()

if(TENFOLD_BUILD_CUDA)
  add_example(digits_gpu.cu cuda_demo "684 of 797 correct, mean confidence 0\\.9516")
  add_dependencies(cuda_programs digits_gpu)
  tenfold_run_on_ptx(digits_gpu)
  set_tests_properties(cuda_demo PROPERTIES
    LABELS cuda SKIP_REGULAR_EXPRESSION "InsufficientDriver|NoDevice")
endif()

if(MPI_CXX_FOUND)
  add_executable(digits_mpi digits_mpi.cpp)
  target_link_libraries(digits_mpi PRIVATE tenfold_simd MPI::MPI_CXX)
  target_compile_definitions(digits_mpi PRIVATE DIGITS_DIR="${digits_dir}")
  add_mpi_test(mpi_demo 4 digits_mpi)
  set_tests_properties(mpi_demo PROPERTIES PASS_REGULAR_EXPRESSION
    "684 of 797 correct, mean confidence 0\\.95164.*0 of 0 correct, mean confidence nan")
endif()

option(TENFOLD_BUILD_MODELS "Also build the two models, which need Eigen and nlohmann/json" OFF)
if(TENFOLD_BUILD_MODELS)
  add_subdirectory(models)
else()
  tenfold_skip("the two models" "TENFOLD_BUILD_MODELS is off; the preset models runs them")
endif()

option(TENFOLD_BUILD_PYTHON "Also build the Python extension, which needs pybind11 and NumPy" OFF)
if(TENFOLD_BUILD_PYTHON)
  tenfold_find_dlpack()
  add_subdirectory(python)
else()
  tenfold_skip("the Python extension" "TENFOLD_BUILD_PYTHON is off; the preset python runs it")
endif()
