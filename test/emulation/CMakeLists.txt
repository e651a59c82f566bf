# The suites of cuda/, with the kernels on the host.
add_library(emulation OBJECT threads.cpp)
target_link_libraries(emulation PUBLIC tenfold_flags)

list(TRANSFORM device_suites PREPEND ../cuda/ OUTPUT_VARIABLE suites)
add_executable(emulated_test ${suites})
target_compile_definitions(emulated_test PRIVATE DEVICE_SHARE=1)
target_compile_options(emulated_test PRIVATE -O0)
target_link_libraries(emulated_test PRIVATE tenfold_plain emulation test_support test_main)
set_target_properties(emulated_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 5)
add_test(NAME cuda_emulated COMMAND emulated_test)
