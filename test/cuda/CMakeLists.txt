# The programs that run kernels: on a GPU, or on the interpreter of PTX. Else they are skipped.
set(TENFOLD_CUDA_SHARE 1 CACHE STRING "Compile only every nth formula and op for the device")
if(TENFOLD_CUDA_SHARE GREATER 1)
  tenfold_skip("all but 1 in ${TENFOLD_CUDA_SHARE} of the formulas and ops for nvcc"
               "TENFOLD_CUDA_SHARE is set")
endif()
find_package(CUDAToolkit REQUIRED)

add_library(cuda_main OBJECT main.cpp)
target_compile_options(cuda_main PRIVATE -O0)
target_link_libraries(cuda_main PUBLIC tenfold::tenfold test_support CUDA::toolkit)

# nvcc would put the build type's -O3 last, and the host's code need not be that quick.
set(CMAKE_CUDA_FLAGS_RELEASE -DNDEBUG)

function(add_device_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE cuda_main tenfold_nvcc test_support)
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE DEVICE_SHARE=${TENFOLD_CUDA_SHARE} HAS_EVERY_ROW=false
    OPDB_BACKEND="device_backend.hpp" OPDB_NAMESPACE=on_device)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  add_dependencies(cuda_programs ${name})
endfunction()

# Writes a unit that includes some files, which then share the headers and many kernels.
function(add_unit target unit preamble)
  list(TRANSFORM ARGN REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE includes)
  list(JOIN includes "" includes)
  file(CONFIGURE OUTPUT ${unit} CONTENT "${preamble}${includes}")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${unit})
endfunction()

write_snippets(snippets.cuh docs/cuda.md) # runtime_test.cu includes them
add_device_test(cuda_test host_side.cpp)
if(TENFOLD_GPU_ONLY) # such a machine has many cores
  file(GLOB suites RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.cpp runtime_test.cu)
  list(REMOVE_ITEM suites products_test.cpp signals_test.cpp)
  foreach(suite IN LISTS suites)
    add_unit(cuda_test unit_${suite}.cu "" cuda/${suite})
  endforeach()
else()
  add_unit(cuda_test random_suites.cu "" units/device_random.cpp cuda/runtime_test.cu)
  add_unit(cuda_test other_suites.cu "" units/device_launches.cpp)
endif()
target_include_directories(cuda_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cuda_test PRIVATE $<TARGET_NAME_IF_EXISTS:tenfold_dlpack>)
tenfold_run_on_ptx(cuda_test)

# Each shard includes all the rows, and compiles those on every 24th line.
file(GLOB op_rows RELATIVE ${PROJECT_SOURCE_DIR}/test CONFIGURE_DEPENDS ../opdb/rows/*.cpp)
list(FILTER op_rows EXCLUDE REGEX "products|signals")
add_device_test(cuda_op_database ../opdb/runner.cpp)
target_link_libraries(cuda_op_database PRIVATE op_references)
foreach(shard RANGE 0 23 ${TENFOLD_CUDA_SHARE})
  add_unit(cuda_op_database shard_${shard}.cu
           "#define OPDB_SHARDS 24\n#define OPDB_SHARD ${shard}\n" ${op_rows})
endforeach()
tenfold_run_on_ptx(cuda_op_database)

add_device_test(cuda_libraries_test)
target_link_libraries(cuda_libraries_test PRIVATE CUDA::cublas CUDA::cufft naive_signals)
add_unit(cuda_libraries_test libraries.cu "" units/device_libraries.cpp)
if(TENFOLD_CUDA_SHARE EQUAL 1)
  add_unit(cuda_libraries_test library_rows.cu "" opdb/rows/products.cpp opdb/rows/signals.cpp)
  target_sources(cuda_libraries_test PRIVATE ../opdb/runner.cpp)
  target_link_libraries(cuda_libraries_test PRIVATE op_references)
endif()

if(NOT TENFOLD_GPU_ONLY)
  include(without_gpu.cmake)
endif()

find_program(TENFOLD_SANITIZER compute-sanitizer HINTS ${CUDAToolkit_BIN_DIR})
if(TENFOLD_GPU_ONLY AND TENFOLD_SANITIZER)
  foreach(tool memcheck racecheck synccheck)
    add_test(NAME cuda_${tool} COMMAND ${TENFOLD_SANITIZER} --tool ${tool} --error-exitcode 1
             $<TARGET_FILE:cuda_test> --run_test=device_schedules,device_repeats,device_results)
  endforeach()
else()
  tenfold_skip("compute-sanitizer" "it was not found, or this is not test/cuda/run")
endif()

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS cuda)
