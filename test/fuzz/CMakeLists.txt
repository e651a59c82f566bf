find_package(nlohmann_json 3.8 REQUIRED)

add_executable(file_fuzz files.cpp)
target_compile_options(file_fuzz PRIVATE -fsanitize=fuzzer)
target_link_options(file_fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(file_fuzz PRIVATE tenfold_plain nlohmann_json::nlohmann_json)

# The fuzzer adds what it finds to this copy.
file(COPY seeds DESTINATION .)
add_test(NAME file_fuzz COMMAND file_fuzz seeds -seed=1 -runs=10000 -malloc_limit_mb=64)
