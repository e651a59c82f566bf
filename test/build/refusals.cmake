# A test for each case of a file like refused.cpp, which the rest of the arguments compile.
function(add_refusals name file)
  cmake_path(ABSOLUTE_PATH file NORMALIZE)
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

# Sets `out` to a command that checks a file, and has already parsed a header with the given flags.
function(precompile_for_refusals out header)
  set(command ${CMAKE_CXX_COMPILER} -std=c++20 -DTENFOLD_NO_SIMD -DTENFOLD_PRECOMPILED
              -I${PROJECT_SOURCE_DIR}/include ${ARGN})
  set(file ${CMAKE_CURRENT_BINARY_DIR}/${out}.hpp)
  file(CONFIGURE OUTPUT ${file} CONTENT "#include <${header}>\n")
  add_custom_command(OUTPUT ${file}.gch DEPENDS ${file} DEPFILE ${file}.d COMMAND_EXPAND_LISTS VERBATIM
    COMMAND ${command} -x c++-header ${file} -o ${file}.gch -MD -MF ${file}.d)
  add_custom_target(${out}_header ALL DEPENDS ${file}.gch)
  set(${out} ${command} -include ${file} -fsyntax-only PARENT_SCOPE)
endfunction()
