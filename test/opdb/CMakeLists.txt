# The rows are compiled once for each back end, and all are linked into one program.
add_executable(op_database runner.cpp)
target_compile_options(op_database PRIVATE -O0 -fno-sanitize=all)
target_link_libraries(op_database PRIVATE op_references test_support test_main)
target_compile_definitions(op_database PRIVATE HAS_EVERY_ROW=true)
add_test(NAME op_database COMMAND op_database WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(op_database PROPERTIES COST 100) # the longest test starts first
# More threads than cores must sleep, not spin.
set_tests_properties(op_database PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

# `first` and `others` are the forms of a row's element types: see row.hpp.
function(add_rows name header library optimisation first others)
  add_library(rows_${name} OBJECT ../units/rows_of_maps.cpp ../units/rows_of_folds.cpp)
  target_compile_definitions(rows_${name} PRIVATE
    OPDB_BACKEND="${header}" OPDB_NAMESPACE=on_${name} OPDB_FIRST=${first} OPDB_OTHERS=${others})
  target_compile_options(rows_${name} PRIVATE $<$<CONFIG:Release>:${optimisation}>)
  target_link_libraries(rows_${name} PRIVATE ${library} test_support)
  target_link_libraries(op_database PRIVATE rows_${name})
endfunction()

# Only SIMD code depends much on the optimiser, which takes most of the time. The static forms of every
# type run on one back end of the CPU, the one that is quickest to compile.
if(TENFOLD_TEST_CORE AND is_sanitized)
  add_rows(simd cpu_backend.hpp tenfold_simd_products -O1 all dynamic)
elseif(TENFOLD_TEST_CORE)
  add_rows(simd cpu_backend.hpp tenfold_simd_products -O1 all none)
  if(TENFOLD_TEST_FULL)
    add_rows(other_types cpu_backend.hpp tenfold_simd_products -O1 none dynamic)
  endif()
endif()
if(TENFOLD_TEST_PLAIN)
  add_rows(plain cpu_backend.hpp tenfold_plain_products -O0 all all)
  target_link_libraries(rows_plain PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
endif()
if(TENFOLD_TEST_EMULATION)
  add_rows(emulated device_backend.hpp "tenfold_plain_cuda;tenfold_eigen" -O0 all dynamic)
  target_link_libraries(op_database PRIVATE emulation)
endif()
