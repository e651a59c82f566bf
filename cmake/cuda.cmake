# Gives the .cu files that link a target C++20, in tenfold's own tree and once it is installed.
# CMake would otherwise settle for an older standard that it knows, or that the project has set.
function(tenfold_require_cuda_20 target)
  if(CMAKE_VERSION VERSION_LESS 3.25.2) # which is the first to know that nvcc has it
    target_compile_options(${target} INTERFACE
      $<BUILD_INTERFACE:$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-std=c++20>>)
  else()
    target_compile_features(${target} INTERFACE $<BUILD_INTERFACE:cuda_std_20>)
  endif()
endfunction()
