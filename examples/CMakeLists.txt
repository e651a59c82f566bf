add_executable(digits digits.cpp)
target_link_libraries(digits PRIVATE tenfold::tenfold tenfold_flags)
target_compile_definitions(digits PRIVATE DIGITS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/data")

add_test(NAME demo COMMAND digits)
set_tests_properties(demo PROPERTIES PASS_REGULAR_EXPRESSION
  "684 of 797 correct, mean confidence 0\\.951645.*agree on 797.*0 of 0 correct, mean confidence nan")

if(TENFOLD_BUILD_CUDA)
  add_executable(digits_gpu digits_gpu.cu)
  target_link_libraries(digits_gpu PRIVATE tenfold::tenfold tenfold_flags)
  target_compile_definitions(digits_gpu PRIVATE DIGITS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/data")
  add_test(NAME cuda_demo COMMAND digits_gpu)
  set_tests_properties(cuda_demo PROPERTIES LABELS cuda
    PASS_REGULAR_EXPRESSION "684 of 797 correct, mean confidence 0\\.9516"
    SKIP_REGULAR_EXPRESSION "InsufficientDriver|NoDevice")
endif()
