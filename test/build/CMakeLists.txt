# Tests of how the headers compile and link.

add_test(NAME layering COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/include/tenfold
                               -P ${CMAKE_CURRENT_SOURCE_DIR}/layering.cmake)

add_library(headers_alone OBJECT macros.cpp)
target_link_libraries(headers_alone PRIVATE tenfold::tenfold tenfold_eigen tenfold_flags)
foreach(header tenfold eigen npy)
  file(CONFIGURE OUTPUT ${header}_alone.cpp CONTENT "#include <tenfold/${header}.hpp>\n")
  target_sources(headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}_alone.cpp)
endforeach()

# A test for each case of a file like refused.cpp, which the rest of the arguments compile.
function(add_refusals name file)
  cmake_path(ABSOLUTE_PATH file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  add_test(NAME ${name}_twins COMMAND ${ARGN} ${file} -DREFUSED=0)
  file(STRINGS ${file} cases REGEX "^#.*if REFUSED ==")
  foreach(case IN LISTS cases)
    string(REGEX MATCH "== ([0-9]+) +// (.*)" match "${case}")
    add_test(NAME ${name}_${CMAKE_MATCH_1}
      COMMAND ${CMAKE_COMMAND} "-DCOMMAND=${ARGN};${file};-DREFUSED=${CMAKE_MATCH_1}"
              "-DREASON=${CMAKE_MATCH_2}" -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/refuse.cmake)
  endforeach()
endfunction()
add_refusals(refused refused.cpp ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -DTENFOLD_NO_SIMD
             -I${PROJECT_SOURCE_DIR}/include)

add_test(NAME consumer
  COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer consumer
          --build-generator ${CMAKE_GENERATOR} --build-options -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
          --test-command consumer)

# Unoptimised, so that every inline function is a symbol that the linker may share.
add_library(other_side OBJECT mixed_flags.cpp)
target_compile_definitions(other_side PRIVATE OTHER_SIDE)
target_compile_options(other_side PRIVATE -O0)
target_link_libraries(other_side PRIVATE tenfold::tenfold)
add_executable(mixed_flags mixed_flags.cpp $<TARGET_OBJECTS:other_side>)
target_compile_options(mixed_flags PRIVATE -O0)
target_link_libraries(mixed_flags PRIVATE tenfold::tenfold tenfold_flags)
add_test(NAME mixed_flags COMMAND mixed_flags)

# The README's first example, which must print what the README shows.
file(READ ${PROJECT_SOURCE_DIR}/README.md readme)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
string(REGEX MATCH "```cpp\n([^`]*)```[^`]*```text\n([^`]*)```" match "${readme}")
file(CONFIGURE OUTPUT readme.cpp CONTENT "@CMAKE_MATCH_1@" @ONLY)
string(REGEX REPLACE "[][.]" "." readme_output "${CMAKE_MATCH_2}")
add_executable(readme ${CMAKE_CURRENT_BINARY_DIR}/readme.cpp)
target_link_libraries(readme PRIVATE tenfold::tenfold tenfold_flags)
add_test(NAME readme COMMAND readme)
set_tests_properties(readme PROPERTIES PASS_REGULAR_EXPRESSION "${readme_output}")
