# A user's project, which gets VERSION of tenfold from a package manager and links LIBRARY.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(tenfold ${VERSION} EXACT REQUIRED)
if(NOT TARGET tenfold::tenfold OR NOT TARGET tenfold::precompiled OR NOT COMMAND tenfold_use_fft)
  message(FATAL_ERROR "${tenfold_CONFIG} is not tenfold's own package")
endif()

set(examples ${PROJECT_SOURCE_DIR}/../../examples)
add_executable(digits ${examples}/digits.cpp)
target_link_libraries(digits PRIVATE ${LIBRARY})
target_compile_definitions(digits PRIVATE DIGITS_DIR="examples/data")
