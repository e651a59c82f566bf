# A user's project with several targets, for consume_precompiled.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
find_package(tenfold 0.1 REQUIRED)

add_library(options INTERFACE)
target_compile_options(options INTERFACE -march=native)
target_compile_definitions(options INTERFACE EIGEN_DONT_VECTORIZE) # which is quicker to compile
target_include_directories(options SYSTEM INTERFACE ${EIGEN_HEADERS})
add_subdirectory(library)

add_executable(program main.cpp)
target_link_libraries(program PRIVATE tenfold::precompiled)
target_link_libraries(program PRIVATE library)
target_compile_options(program PRIVATE -Wall)

add_executable(header_only main.cpp library/fit.cpp)
target_link_libraries(header_only PRIVATE tenfold::tenfold options)

# These have the compiler's own instruction set.
foreach(type SHARED OBJECT)
  add_library(baseline_${type} ${type} baseline.cpp)
  target_link_libraries(baseline_${type} PRIVATE tenfold::precompiled)
endforeach()
target_link_libraries(program PRIVATE baseline_SHARED)
target_sources(header_only PRIVATE $<TARGET_OBJECTS:baseline_OBJECT>)
