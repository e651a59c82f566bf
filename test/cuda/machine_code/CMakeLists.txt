# What nvcc makes of some formulas, with nothing but the flags that the manual gives.
find_package(Python REQUIRED COMPONENTS Interpreter)
find_program(TENFOLD_NVDISASM nvdisasm HINTS ${CUDAToolkit_BIN_DIR})
if(NOT TENFOLD_NVDISASM) # a toolkit may be installed without it
  tenfold_download(nvdisasm folder CONDA "cuda-nvdisasm>=13" HEADER nvdisasm SUBDIR bin)
  set(TENFOLD_NVDISASM ${folder}/nvdisasm)
endif()

# Any use of local memory, spills included, is an error.
set(compile ${nvcc} -DTENFOLD_WARN_OF_HOST_CALLS -arch=sm_90 --cubin
            -Xptxas=--warn-on-spills,--warn-on-local-memory-usage)

add_test(NAME cuda_machine_code
  COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/verify.py ${TENFOLD_NVDISASM} ${compile})
foreach(shard RANGE 0 3 ${TENFOLD_CUDA_SHARE})
  add_test(NAME cuda_no_spills_${shard} COMMAND ${compile} -DSHARDS=4 -DSHARD=${shard} -o /dev/null
                                                ${CMAKE_CURRENT_SOURCE_DIR}/ordinary.cu)
endforeach()

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS cuda COST 100)
