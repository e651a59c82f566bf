# A runner for the PyTorch answers in $TENFOLD_ORACLE_DIR. With TENFOLD_ORACLE_SHARE=n it builds
# every nth signature of each op, and counts the cases of the others as skipped.
file(REAL_PATH "$ENV{TENFOLD_ORACLE_DIR}" folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
set(share "$ENV{TENFOLD_ORACLE_SHARE}")
if(NOT share)
  set(share 1)
elseif(share GREATER 1)
  tenfold_skip("all but 1 in ${share} of the oracle's signatures" "TENFOLD_ORACLE_SHARE is set")
endif()

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
file(GLOB cases CONFIGURE_DEPENDS ${folder}/*.jsonl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${cases} generate.py signatures.py)
execute_process(
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${folder} ${share}
          ${CMAKE_CURRENT_BINARY_DIR}/generated
  OUTPUT_VARIABLE generated COMMAND_ERROR_IS_FATAL ANY)

add_executable(oracle_test runner.cpp ${generated})
target_link_libraries(oracle_test PRIVATE tenfold_simd_products test_support test_main)
# There are thousands of signatures. The op database runs the same ops optimised.
target_compile_options(oracle_test PRIVATE -O0)
add_test(NAME oracle COMMAND oracle_test)

precompile_for_refusals(check_call oracle/calls.hpp -I${PROJECT_SOURCE_DIR}/test
  -isystem$<TARGET_PROPERTY:tenfold_eigen,INTERFACE_INCLUDE_DIRECTORIES>)
add_test(NAME oracle_refusals
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/refusals.py ${folder} ${share} ${check_call})
set_tests_properties(oracle oracle_refusals PROPERTIES LABELS oracle)
