# Runs COMMAND, a compiler that must fail. Its first error must hold REASON, and all that it prints
# must be short enough to read.
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND ${COMMAND} RESULT_VARIABLE status OUTPUT_VARIABLE text ERROR_VARIABLE text)
string(REGEX MATCH "error: [^\n]*" first_error "${text}")
string(REGEX REPLACE "[^\n]" "" breaks "${text}")
string(LENGTH "${breaks}" lines)

if(status EQUAL 0)
  message(FATAL_ERROR "it compiles")
elseif(NOT first_error MATCHES "${REASON}")
  message(FATAL_ERROR "the first error does not say \"${REASON}\":\n${text}")
elseif(lines GREATER_EQUAL 30)
  message(FATAL_ERROR "the diagnostic has ${lines} lines:\n${text}")
endif()
