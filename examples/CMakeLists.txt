add_executable(digits digits.cpp)
target_link_libraries(digits PRIVATE tenfold::tenfold tenfold_flags)
target_compile_definitions(digits PRIVATE DIGITS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/data")

add_test(NAME demo COMMAND digits)
set_tests_properties(demo PROPERTIES PASS_REGULAR_EXPRESSION
  "684 of 797 correct, mean confidence 0\\.951645.*agree on 797.*0 of 0 correct, mean confidence nan")
