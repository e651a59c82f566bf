# A user's project, which gets tenfold in the way that WAY names.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
enable_testing()

if(WAY STREQUAL package)
  find_package(tenfold 0.1 REQUIRED)
elseif(WAY STREQUAL fetch)
  include(FetchContent)
  FetchContent_Declare(tenfold GIT_REPOSITORY ${TENFOLD_URL} GIT_TAG ${TENFOLD_COMMIT})
  FetchContent_MakeAvailable(tenfold)
else()
  add_subdirectory(tenfold)
endif()

add_executable(digits digits.cpp)
target_link_libraries(digits PRIVATE tenfold::tenfold)
target_compile_definitions(digits PRIVATE DIGITS_DIR="data")
