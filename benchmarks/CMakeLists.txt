if(TENFOLD_BUILD_CUDA)
  file(GLOB sources CONFIGURE_DEPENDS cuda/*.cu)
  list(FILTER sources EXCLUDE REGEX "/(main|counts)\\.cu$")
  add_library(cuda_workloads OBJECT ${sources})
  set_source_files_properties(cuda/peers.cu PROPERTIES COMPILE_OPTIONS --extended-lambda)
  target_link_libraries(cuda_workloads PUBLIC tenfold_nvcc)
  if(TARGET ptx_interpreter)
    add_executable(cuda_counts cuda/counts.cu)
    target_link_libraries(cuda_counts PRIVATE cuda_workloads)
    tenfold_run_on_ptx(cuda_counts)
    add_dependencies(cuda_programs cuda_counts)
  endif()
  add_executable(cuda_benchmark cuda/main.cu)
  target_link_libraries(cuda_benchmark PRIVATE cuda_workloads)
  add_dependencies(cuda_programs cuda_benchmark)
  add_test(NAME cuda_benchmark COMMAND cuda_benchmark)
  set_tests_properties(cuda_benchmark PROPERTIES SKIP_RETURN_CODE 77 RUN_SERIAL ON LABELS cuda)
  return()
endif()

set(TENFOLD_BENCHMARK_LIBRARY tenfold::tenfold CACHE STRING "The target that the benchmarks get tenfold from")
if(MPI_CXX_FOUND)
  add_executable(mpi_benchmark mpi.cpp)
  target_link_libraries(mpi_benchmark PRIVATE ${TENFOLD_BENCHMARK_LIBRARY} tenfold_flags MPI::MPI_CXX)
endif()

set(TENFOLD_BENCHMARK_REAL float CACHE STRING "The element type of the benchmarks: float or double")
find_package(OpenMP REQUIRED COMPONENTS CXX)
tenfold_find_peers()

add_executable(cpu_benchmark
  cpu/main.cpp cpu/workloads.cpp cpu/tenfold.cpp cpu/eigen.cpp cpu/eigen_rows.cpp cpu/xtensor.cpp)
if(TENFOLD_BENCHMARK_REAL STREQUAL float)
  target_sources(cpu_benchmark PRIVATE cpu/loops.cpp)
endif()
target_compile_definitions(cpu_benchmark
  PRIVATE BENCHMARK_REAL=${TENFOLD_BENCHMARK_REAL} EIGEN_DONT_PARALLELIZE)
target_link_libraries(cpu_benchmark
  PRIVATE ${TENFOLD_BENCHMARK_LIBRARY} tenfold_flags tenfold_peers OpenMP::OpenMP_CXX)

# g++ 12 sees false overruns in xtensor's headers, and uninitialised values in its own intrinsics.
set_source_files_properties(
  cpu/eigen.cpp cpu/eigen_rows.cpp cpu/loops.cpp cpu/xtensor.cpp compile/eigen.cpp debug.cpp ladder.cpp
  PROPERTIES COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds;-Wno-stringop-overflow;-Wno-uninitialized;-Wno-maybe-uninitialized>")

foreach(name float16 overheads sweep)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${TENFOLD_BENCHMARK_LIBRARY} tenfold_flags)
endforeach()

add_library(pipelines MODULE stencils/pipelines.cpp)
target_link_libraries(pipelines PRIVATE tenfold::tenfold tenfold_flags)

foreach(level 0 g 2)
  add_executable(debug_${level} EXCLUDE_FROM_ALL debug.cpp)
  target_compile_options(debug_${level} PRIVATE -O${level} $<$<NOT:$<STREQUAL:${level},2>>:-UNDEBUG>)
  target_link_libraries(debug_${level} PRIVATE ${TENFOLD_BENCHMARK_LIBRARY} tenfold_flags tenfold_peers)
endforeach()
set_property(TARGET debug_0 PROPERTY EXCLUDE_FROM_ALL OFF)

add_executable(everyday_ops ops/main.cpp ops/selections.cpp ops/lazy.cpp ops/statistics.cpp)
target_link_libraries(everyday_ops PRIVATE ${TENFOLD_BENCHMARK_LIBRARY} tenfold_flags)

foreach(name ladder linalg products product_tiles signals)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${TENFOLD_BENCHMARK_LIBRARY} tenfold_flags tenfold_peers)
endforeach()

# main.py times the commands that compile these.
add_library(compile_probes OBJECT EXCLUDE_FROM_ALL compile/tenfold.cpp compile/training.cpp compile/eigen.cpp)
target_link_libraries(compile_probes PRIVATE tenfold::tenfold)
add_library(precompiled_probes OBJECT EXCLUDE_FROM_ALL compile/tenfold.cpp compile/training.cpp)
target_link_libraries(precompiled_probes PRIVATE tenfold::precompiled)
foreach(probes compile_probes precompiled_probes)
  target_compile_options(${probes} PRIVATE -O2)
  target_link_libraries(${probes} PRIVATE tenfold_flags tenfold_peers)
endforeach()
