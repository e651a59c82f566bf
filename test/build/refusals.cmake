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
