find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -c "import pybind11; print(pybind11.get_include(), end='')"
                OUTPUT_VARIABLE pybind11_headers COMMAND_ERROR_IS_FATAL ANY)

python_add_library(fused MODULE fused.cpp WITH_SOABI)
target_include_directories(fused SYSTEM PRIVATE ${pybind11_headers})
target_link_libraries(fused PRIVATE tenfold::tenfold tenfold_dlpack tenfold_flags)
set_target_properties(fused PROPERTIES CXX_VISIBILITY_PRESET hidden)

add_test(NAME python COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check.py numpy)
set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})
