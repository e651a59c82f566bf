# The checks that need nvcc, but no GPU.

# It defines some of CUDA's functions, which then come before those of the shared library.
add_executable(cuda_ordering ordering_test.cu recorder.cpp)
set_target_properties(cuda_ordering PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
target_link_libraries(cuda_ordering
  PRIVATE tenfold_nvcc tenfold_dlpack test_support test_main CUDA::toolkit)
add_test(NAME cuda_ordering COMMAND cuda_ordering)

# These use nothing but the flags that the manual gives.
set(nvcc ${CMAKE_CUDA_COMPILER_LAUNCHER} ${CMAKE_CUDA_COMPILER}
         -std=c++20 -I${PROJECT_SOURCE_DIR}/include --Werror=all-warnings)
add_refusals(cuda_refused refused.cu ${nvcc} --ptx -o /dev/null)
add_refusals(cuda_advice ../build/advice.cpp ${nvcc} -x cu --ptx -o /dev/null)
add_subdirectory(machine_code)

add_executable(cuda_no_device no_device.cu)
target_link_libraries(cuda_no_device PRIVATE tenfold_nvcc)
add_test(NAME cuda_no_device COMMAND cuda_no_device)
set_tests_properties(cuda_no_device PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=
  PASS_REGULAR_EXPRESSION "allocating a device tensor: .*(InsufficientDriver|NoDevice).*\nlaunching a kernel: .*\nhost: 3")

foreach(way package subdirectory)
  add_test(NAME cuda_consumer_${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume ${way})
  set_tests_properties(cuda_consumer_${way} PROPERTIES ENVIRONMENT CUDACXX=${CMAKE_CUDA_COMPILER})
endforeach()

add_dependencies(cuda_programs cuda_ordering cuda_no_device)
