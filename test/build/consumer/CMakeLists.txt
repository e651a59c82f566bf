# A user's project. It has no xsimd, and nothing may be downloaded for it.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

set(CMAKE_DISABLE_FIND_PACKAGE_xsimd ON)
add_subdirectory(../../.. tenfold)
if(TARGET tenfold_xsimd OR TARGET digits)
  message(FATAL_ERROR "tenfold added more than its own target")
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE tenfold::tenfold)
target_compile_options(consumer PRIVATE -fno-exceptions -fno-rtti)
