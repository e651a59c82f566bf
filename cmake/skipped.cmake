# The checks that this configuration leaves out. The target tenfold_skipped prints them.
set(tenfold_skipped_list ${PROJECT_BINARY_DIR}/skipped.txt)
file(WRITE ${tenfold_skipped_list} "Skipped, and why:\n")
add_custom_target(tenfold_skipped COMMAND ${CMAKE_COMMAND} -E cat ${tenfold_skipped_list}
                  COMMENT "" USES_TERMINAL VERBATIM)

function(tenfold_skip what why)
  file(APPEND ${tenfold_skipped_list} "- ${what}: ${why}\n")
endfunction()
