# With TENFOLD_PTX_DIR, some programs are linked with the interpreter of PTX there instead of CUDA.
if("$ENV{TENFOLD_PTX_DIR}" STREQUAL "")
  tenfold_skip("nvcc's kernels on the interpreter of PTX" "TENFOLD_PTX_DIR is not set")
else()
  set(interpreter ${PROJECT_BINARY_DIR}/ptx/libptxrt.so)
  add_custom_command(OUTPUT ${interpreter} COMMAND $ENV{TENFOLD_PTX_DIR}/build ptx/none
                     DEPENDS $ENV{TENFOLD_PTX_DIR}/ptx.hpp $ENV{TENFOLD_PTX_DIR}/cudart.cpp)
  add_custom_target(ptx_interpreter DEPENDS ${interpreter})
  # It reads the PTX as text. ptxas then runs only in the checks of machine code.
  set(CMAKE_CUDA_ARCHITECTURES 90-virtual)
  set_target_properties(tenfold_nvcc PROPERTIES CUDA_ARCHITECTURES 90-virtual)
  target_compile_options(tenfold_nvcc PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:--no-compress>)
endif()

function(tenfold_run_on_ptx target)
  if(TARGET ptx_interpreter)
    add_dependencies(${target} ptx_interpreter)
    set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY None)
    target_link_libraries(${target} PRIVATE ${PROJECT_BINARY_DIR}/ptx/libptxrt.so)
    target_compile_definitions(${target} PRIVATE DEVICE_IS_INTERPRETED)
  endif()
endfunction()
