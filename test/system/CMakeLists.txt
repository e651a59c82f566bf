# The share of the suites that is run on other systems and with other standard libraries.
add_suites(tensors tenfold_simd -O0 ../units/system_tensors.cpp)
add_suites(kernels tenfold_simd -O1 ../units/system_kernels.cpp)
add_suites(system "tenfold_simd;tenfold_eigen;tenfold_dlpack" -O0 system_test.cpp)
target_compile_definitions(system_test PRIVATE TENFOLD_HEADER_ONLY_PRODUCTS)
target_link_libraries(system_test PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
add_subdirectory(../io io)
