# The files of several tensors. The suite of .npy files is among the short ones.
find_package(nlohmann_json 3.8 QUIET)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(libzip QUIET IMPORTED_TARGET libzip>=1.4)
endif()
if(NOT nlohmann_json_FOUND OR NOT libzip_FOUND)
  tenfold_skip("safetensors and .npz files" "nlohmann/json or libzip was not found")
  return()
endif()
tenfold_add_parts(tenfold_plain_archives "tenfold_plain;nlohmann_json::nlohmann_json;PkgConfig::libzip" npz safetensors)
target_compile_options(tenfold_plain_archives PRIVATE -O0)
add_suites(archives tenfold_plain_archives -O0 archives_test.cpp)

find_package(Python 3.10 QUIET COMPONENTS Interpreter)
execute_process(COMMAND ${Python_EXECUTABLE} -c "import safetensors.numpy"
                RESULT_VARIABLE status ERROR_QUIET)
if(NOT TENFOLD_TEST_BUILDS OR NOT status EQUAL 0)
  tenfold_skip("exchanging files with NumPy and safetensors"
               "Python lacks one of them, or TENFOLD_TEST_BUILDS is off")
  return()
endif()
add_executable(copy_archive copy_archive.cpp)
target_compile_options(copy_archive PRIVATE -O0)
target_link_libraries(copy_archive PRIVATE tenfold_plain_archives)
add_test(NAME exchange COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/exchange.py
                               $<TARGET_FILE:copy_archive>)
