# Tests that need nvcc. Those that also need a GPU are skipped without one.
set(TENFOLD_CUDA_SHARE 1 CACHE STRING "Compile only every nth formula and op for the device")
if(TENFOLD_CUDA_SHARE GREATER 1)
  tenfold_skip("all but 1 in ${TENFOLD_CUDA_SHARE} of the formulas and ops for nvcc"
               "TENFOLD_CUDA_SHARE is set")
endif()
find_package(CUDAToolkit REQUIRED)

add_library(cuda_main OBJECT main.cpp)
target_compile_options(cuda_main PRIVATE -O0)
target_link_libraries(cuda_main PUBLIC tenfold::tenfold test_support CUDA::cudart_static)

# nvcc would put the build type's -O3 last. The host's code needs to be quick only in a full run.
set(CMAKE_CUDA_FLAGS_RELEASE -DNDEBUG)
set(host_optimisation $<IF:$<EQUAL:${TENFOLD_CUDA_SHARE},1>,-O2,-O0>)

# They read files under the working directory, so that they run from the archive too.
function(add_device_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE cuda_main tenfold_nvcc test_support)
  target_compile_options(${name} PRIVATE ${host_optimisation})
  target_compile_definitions(${name} PRIVATE TENFOLD_WARN_OF_HOST_CALLS
    DEVICE_SHARE=${TENFOLD_CUDA_SHARE} HAS_EVERY_ROW=false
    OPDB_BACKEND="device_backend.hpp" OPDB_NAMESPACE=on_device)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# Writes a unit that includes some files, which then share the headers and many kernels.
function(add_unit target unit preamble)
  list(TRANSFORM ARGN REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE includes)
  list(JOIN includes "" includes)
  file(CONFIGURE OUTPUT ${unit} CONTENT "${preamble}${includes}")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${unit})
endfunction()

file(GLOB op_rows RELATIVE ${PROJECT_SOURCE_DIR}/test CONFIGURE_DEPENDS ../opdb/rows/*.cpp)
list(FILTER op_rows EXCLUDE REGEX products)

write_snippets(snippets.cuh docs/cuda.md) # runtime_test.cu includes them
add_device_test(cuda_test host_side.cpp)
add_unit(cuda_test random_suites.cu "" units/device_random.cpp)
add_unit(cuda_test other_suites.cu "" units/device_launches.cpp cuda/runtime_test.cu)
target_include_directories(cuda_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cuda_test PRIVATE tenfold_dlpack)

# Each shard includes all the rows, and compiles those on every 24th line.
add_device_test(cuda_op_database ../opdb/runner.cpp)
target_link_libraries(cuda_op_database PRIVATE op_references)
foreach(shard RANGE 0 23 ${TENFOLD_CUDA_SHARE})
  add_unit(cuda_op_database shard_${shard}.cu
           "#define OPDB_SHARDS 24\n#define OPDB_SHARD ${shard}\n" ${op_rows})
endforeach()

add_device_test(cuda_blas_test)
target_link_libraries(cuda_blas_test PRIVATE CUDA::cublas)
add_unit(cuda_blas_test products.cu "" cuda/products_test.cpp)
if(TENFOLD_CUDA_SHARE EQUAL 1)
  add_unit(cuda_blas_test product_rows.cu "" opdb/rows/products.cpp)
  target_sources(cuda_blas_test PRIVATE ../opdb/runner.cpp)
  target_link_libraries(cuda_blas_test PRIVATE op_references)
endif()

# It defines some of CUDA's functions, which then come before those of the shared library.
add_executable(cuda_ordering ordering_test.cu recorder.cpp)
set_target_properties(cuda_ordering PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
target_link_libraries(cuda_ordering
  PRIVATE tenfold_nvcc tenfold_dlpack test_support test_main CUDA::toolkit)
add_test(NAME cuda_ordering COMMAND cuda_ordering)

# These use nothing but the flags that the manual gives.
set(nvcc ${CMAKE_CUDA_COMPILER_LAUNCHER} ${CMAKE_CUDA_COMPILER}
         -std=c++20 -I${PROJECT_SOURCE_DIR}/include --Werror=all-warnings)
add_refusals(cuda_refused refused.cu ${nvcc} --ptx -o /dev/null)
add_refusals(cuda_advice ../build/advice.cpp ${nvcc} -x cu --ptx -o /dev/null)
add_subdirectory(machine_code)

add_executable(cuda_no_device no_device.cu)
target_link_libraries(cuda_no_device PRIVATE tenfold_nvcc)
add_test(NAME cuda_no_device COMMAND cuda_no_device)
set_tests_properties(cuda_no_device PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=
  PASS_REGULAR_EXPRESSION "allocating a device tensor: .*(InsufficientDriver|NoDevice).*\n.*pinned.*\nhost: 3")

foreach(way package subdirectory)
  add_test(NAME cuda_consumer_${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume ${way})
  set_tests_properties(cuda_consumer_${way} PROPERTIES ENVIRONMENT CUDACXX=${CMAKE_CUDA_COMPILER})
endforeach()

add_dependencies(cuda_programs cuda_test cuda_op_database cuda_blas_test cuda_ordering cuda_no_device)

# What `run` needs on a machine with a GPU.
if(TENFOLD_BUILD_EXAMPLES AND TENFOLD_BUILD_BENCHMARKS)
  set(programs digits_gpu cuda_benchmark cuda_test cuda_op_database cuda_blas_test)
  list(TRANSFORM programs REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
  list(APPEND files ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_SOURCE_DIR}/benchmarks/cuda/table.py)
  set(exclusions ${PROJECT_SOURCE_DIR}/test/opdb/unsupported.txt)
  set(archive ${PROJECT_BINARY_DIR}/tenfold-cuda.tar.xz)
  add_custom_command(OUTPUT ${archive} DEPENDS ${programs} ${files} ${exclusions}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/examples/data tenfold-cuda/data
    COMMAND ${CMAKE_COMMAND} -E copy ${exclusions} tenfold-cuda/test/opdb/unsupported.txt
    COMMAND ${CMAKE_COMMAND} -E copy ${files} tenfold-cuda
    COMMAND ${CMAKE_COMMAND} -E tar cJf ${archive} tenfold-cuda)
  add_custom_target(cuda_archive DEPENDS ${archive})
  add_dependencies(cuda_programs cuda_archive)
  add_test(NAME cuda_rehearsal COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/rehearse ${archive})
else()
  tenfold_skip("the archive for a GPU" "TENFOLD_BUILD_EXAMPLES or TENFOLD_BUILD_BENCHMARKS is off")
endif()

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS cuda)
