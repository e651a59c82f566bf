# The suites of cuda/, with the kernels on the host.
add_library(emulation OBJECT threads.cpp)
target_link_libraries(emulation PUBLIC tenfold_flags)
tenfold_add_parts(tenfold_plain_cuda tenfold_plain cuda)

add_executable(emulated_test ../units/device_random.cpp ../units/device_launches.cpp ../units/device_libraries.cpp)
target_compile_definitions(emulated_test PRIVATE DEVICE_SHARE=1)
target_compile_options(emulated_test PRIVATE -O0)
target_link_libraries(emulated_test PRIVATE tenfold_plain_cuda emulation naive_signals test_support test_main)
add_test(NAME cuda_emulated COMMAND emulated_test)
