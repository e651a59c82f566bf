# The rows are compiled once for each set of flags, and all are linked into one program.
set(rows rows/arithmetic.cpp rows/math.cpp rows/scans.cpp rows/shapes.cpp
         rows/logic.cpp rows/reductions.cpp rows/eager.cpp)

add_executable(op_database references.cpp runner.cpp samples.cpp)
set_source_files_properties(runner.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(references.cpp samples.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_link_libraries(op_database PRIVATE test_support test_main)
add_test(NAME op_database COMMAND op_database)
# More threads than cores must sleep, not spin.
set_tests_properties(op_database PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

function(add_rows name header)
  add_library(rows_${name} OBJECT ${rows})
  set_target_properties(rows_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 4)
  target_compile_definitions(rows_${name} PRIVATE OPDB_BACKEND="${header}")
  target_compile_options(rows_${name} PRIVATE ${ARGN})
  target_link_libraries(rows_${name} PRIVATE tenfold::tenfold tenfold_eigen test_support)
  target_link_libraries(op_database PRIVATE rows_${name})
endfunction()

# Only SIMD code depends much on the optimiser, which takes most of the time.
add_rows(simd cpu_backend.hpp $<$<CONFIG:Release>:-O1>)
set(has_every_backend false)
if(TENFOLD_TEST_PLAIN)
  add_rows(plain cpu_backend.hpp -O0 -DTENFOLD_NO_SIMD)
  if(TARGET OpenMP::OpenMP_CXX)
    target_link_libraries(rows_plain PRIVATE OpenMP::OpenMP_CXX)
    set(has_every_backend true)
  endif()
endif()
target_compile_definitions(op_database
  PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" HAS_EVERY_BACKEND=${has_every_backend})
