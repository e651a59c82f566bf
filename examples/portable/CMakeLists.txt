tenfold_find_eigen()

add_executable(portable main.cpp)
target_link_libraries(portable PRIVATE tenfold::tenfold)
tenfold_dispatch(portable attention.cpp)
target_link_libraries(portable PRIVATE tenfold_eigen_headers)

# To compare the times.
add_executable(native EXCLUDE_FROM_ALL main.cpp attention.cpp)
target_link_libraries(native PRIVATE tenfold::tenfold tenfold_eigen_headers tenfold_flags)

function(add_run name instruction_set)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "with ${instruction_set}.* agrees with")
endfunction()

add_run(portable_here "" portable)
find_program(TENFOLD_QEMU qemu-x86_64)
if(TENFOLD_QEMU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_run(portable_without_avx sse2 ${TENFOLD_QEMU} -cpu Nehalem $<TARGET_FILE:portable> 64)
  add_run(portable_with_avx2 "[^ ]*avx2" ${TENFOLD_QEMU} -cpu max,-avx512f $<TARGET_FILE:portable> 64)
else()
  message(STATUS "tenfold: older processors are not tried, which takes x86-64 and qemu-x86_64")
endif()
