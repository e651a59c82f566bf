# The rows are compiled once for each set of flags, and all are linked into one program.
add_library(op_references OBJECT references.cpp samples.cpp)
target_compile_options(op_references PRIVATE -O2)
target_link_libraries(op_references PRIVATE test_support)

add_executable(op_database runner.cpp)
target_compile_options(op_database PRIVATE -O0)
target_link_libraries(op_database PRIVATE op_references test_support test_main)
target_compile_definitions(op_database
  PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" HAS_EVERY_ROW=true)
add_test(NAME op_database COMMAND op_database)
set_tests_properties(op_database PROPERTIES COST 100) # the longest test starts first
# More threads than cores must sleep, not spin.
set_tests_properties(op_database PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

function(add_rows name header library)
  add_library(rows_${name} OBJECT ${op_rows})
  set_target_properties(rows_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
  target_compile_definitions(rows_${name} PRIVATE OPDB_BACKEND="${header}" OPDB_NAMESPACE=on_${name})
  target_compile_options(rows_${name} PRIVATE ${ARGN})
  target_link_libraries(rows_${name} PRIVATE ${library} tenfold_eigen test_support)
  target_link_libraries(op_database PRIVATE rows_${name})
endfunction()

# Only SIMD code depends much on the optimiser, which takes most of the time.
if(TENFOLD_TEST_CORE)
  add_rows(simd cpu_backend.hpp tenfold_simd $<$<CONFIG:Release>:-O1>)
endif()
if(TENFOLD_TEST_PLAIN)
  add_rows(plain cpu_backend.hpp tenfold_plain -O0)
  if(TARGET OpenMP::OpenMP_CXX)
    target_link_libraries(rows_plain PRIVATE OpenMP::OpenMP_CXX)
  endif()
endif()
if(TENFOLD_TEST_EMULATION)
  add_rows(emulated device_backend.hpp tenfold_plain -O0)
  target_link_libraries(op_database PRIVATE emulation)
endif()
