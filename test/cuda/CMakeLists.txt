# Tests that need nvcc. Those that also need a GPU are skipped without one.
set(TENFOLD_CUDA_SHARE 1 CACHE STRING "Compile only every nth formula and op for the device")
find_package(CUDAToolkit REQUIRED)

add_library(cuda_main OBJECT main.cpp)
target_compile_options(cuda_main PRIVATE -O0)
target_link_libraries(cuda_main PUBLIC tenfold::tenfold test_support CUDA::cudart_static CUDA::cublas)

function(add_device_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE cuda_main test_support)
  target_compile_options(${name} PRIVATE $<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=-O0,-O0>)
  target_compile_definitions(${name} PRIVATE TENFOLD_WARN_OF_HOST_CALLS)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

set_source_files_properties(${device_suites} PROPERTIES LANGUAGE CUDA)
write_snippets(snippets.cuh docs/cuda.md) # runtime_test.cu includes them
add_device_test(cuda_test ${device_suites} runtime_test.cu host_side.cpp)
target_include_directories(cuda_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cuda_test PRIVATE tenfold_dlpack)
target_compile_definitions(cuda_test PRIVATE DEVICE_SHARE=${TENFOLD_CUDA_SHARE})

# Each shard includes all the rows, and compiles those on every 24th line.
add_device_test(cuda_op_database ../opdb/runner.cpp)
target_link_libraries(cuda_op_database PRIVATE op_references)
target_compile_definitions(cuda_op_database PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  HAS_EVERY_ROW=false OPDB_BACKEND="device_backend.hpp" OPDB_NAMESPACE=on_device)
list(TRANSFORM op_rows REPLACE ".+" "#include \"opdb/\\0\"\n" OUTPUT_VARIABLE includes)
list(JOIN includes "" includes)
foreach(shard RANGE 0 23 ${TENFOLD_CUDA_SHARE})
  file(CONFIGURE OUTPUT shard_${shard}.cu
       CONTENT "#define OPDB_SHARDS 24\n#define OPDB_SHARD ${shard}\n${includes}")
  target_sources(cuda_op_database PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/shard_${shard}.cu)
endforeach()

# These use nothing but the flags that the manual gives.
set(nvcc ${CMAKE_CUDA_COMPILER} -std=c++20 -I${PROJECT_SOURCE_DIR}/include --Werror=all-warnings)
add_test(NAME cuda_machine_code
  COMMAND ${CMAKE_COMMAND} "-DNVCC=${nvcc}" -P ${CMAKE_CURRENT_SOURCE_DIR}/machine_code.cmake)
add_refusals(cuda_refused refused.cu ${nvcc} --ptx -o /dev/null)

add_executable(cuda_no_device no_device.cu)
target_link_libraries(cuda_no_device PRIVATE tenfold::tenfold tenfold_flags)
add_test(NAME cuda_no_device COMMAND cuda_no_device)
set_tests_properties(cuda_no_device PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=
  PASS_REGULAR_EXPRESSION "allocating a device tensor: .*(InsufficientDriver|NoDevice).*\n.*pinned.*\nhost: 3")

add_dependencies(cuda_programs cuda_test cuda_op_database cuda_no_device)
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS cuda)
