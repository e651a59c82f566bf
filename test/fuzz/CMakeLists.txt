add_executable(npy_fuzz npy.cpp)
target_compile_definitions(npy_fuzz PRIVATE TENFOLD_NO_SIMD)
target_compile_options(npy_fuzz PRIVATE -fsanitize=fuzzer)
target_link_options(npy_fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(npy_fuzz PRIVATE tenfold::tenfold tenfold_flags)

# The fuzzer adds what it finds to this copy.
file(COPY seeds DESTINATION .)
add_test(NAME npy_fuzz COMMAND npy_fuzz seeds -seed=1 -runs=10000 -malloc_limit_mb=64)
