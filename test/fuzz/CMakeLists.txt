find_package(nlohmann_json 3.8 REQUIRED)

# The readers stay in the headers, where the fuzzer sees their branches.
add_executable(file_fuzz files.cpp)
target_compile_definitions(file_fuzz PRIVATE TENFOLD_HEADER_ONLY_NPY TENFOLD_HEADER_ONLY_SAFETENSORS)
target_compile_options(file_fuzz PRIVATE -fsanitize=fuzzer)
target_link_options(file_fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(file_fuzz PRIVATE tenfold_plain nlohmann_json::nlohmann_json)

# The fuzzer adds what it finds to this copy.
file(COPY seeds DESTINATION .)
add_test(NAME file_fuzz COMMAND file_fuzz seeds -seed=1 -runs=10000 -malloc_limit_mb=64)
