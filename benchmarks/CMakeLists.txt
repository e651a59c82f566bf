if(TENFOLD_BUILD_CUDA)
  add_executable(cuda_benchmark cuda_benchmark.cu)
  target_link_libraries(cuda_benchmark PRIVATE tenfold::tenfold tenfold_flags)
endif()
