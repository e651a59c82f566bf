# A user's project with tenfold_dispatch, for consume_dispatch. It is unoptimised, so that every
# inline function is a symbol that a linker could share.
cmake_minimum_required(VERSION 3.25)
project(dispatched LANGUAGES CXX)
find_package(tenfold REQUIRED)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include_directories(SYSTEM ${EIGEN_HEADERS})

add_library(hot STATIC)
tenfold_dispatch(hot hot.cpp)
target_link_libraries(hot PRIVATE tenfold::precompiled)

add_library(main OBJECT main.cpp)
target_link_libraries(main PRIVATE tenfold::tenfold)
add_library(main_archive STATIC $<TARGET_OBJECTS:main>)

add_executable(hot_last $<TARGET_OBJECTS:main>)
target_link_libraries(hot_last PRIVATE hot)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(hot_first empty.cpp)
target_link_libraries(hot_first PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,hot> main_archive)

add_library(hook SHARED EXCLUDE_FROM_ALL hook.cpp)
tenfold_dispatch(hook hook.cpp)
