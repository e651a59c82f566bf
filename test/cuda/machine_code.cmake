# Checks what NVCC, a command, makes of machine_code.cu. Any use of local memory, spills included, is an error.
cmake_minimum_required(VERSION 3.25)

execute_process(
  COMMAND ${NVCC} -arch=sm_90 --cubin --keep -Xptxas=--warn-on-spills,--warn-on-local-memory-usage
          ${CMAKE_CURRENT_LIST_DIR}/machine_code.cu
  COMMAND_ERROR_IS_FATAL ANY)
file(READ machine_code.ptx ptx)

foreach(access ld st)
  if(NOT ptx MATCHES "${access}\\.global[.a-z]*\\.v4\\.[fb]32")
    message(SEND_ERROR "the elementwise kernel has no 16-byte ${access}")
  endif()
endforeach()
if(NOT ptx MATCHES "\\.entry [^(]*add_fn" OR ptx MATCHES "\\.entry [^(]*exp_fn")
  message(SEND_ERROR "there must be kernels for axpby, and none for the empty softmax")
endif()
