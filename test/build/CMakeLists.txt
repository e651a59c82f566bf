# Tests of how the headers compile, link and install.

add_test(NAME layering COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/include/tenfold
                               -P ${CMAKE_CURRENT_SOURCE_DIR}/layering.cmake)

add_refusals(refused refused.cpp ${check_only})
if(NOT TENFOLD_TEST_FULL)
  return()
endif()

precompile_for_refusals(check_with_eigen tenfold/linalg.hpp
  -isystem$<TARGET_PROPERTY:tenfold_eigen,INTERFACE_INCLUDE_DIRECTORIES>)
add_refusals(refused_eigen refused_eigen.cpp ${check_with_eigen})

add_library(headers_alone OBJECT)
target_compile_definitions(headers_alone PRIVATE TENFOLD_NO_SIMD TENFOLD_PRECOMPILED)
target_link_libraries(headers_alone PRIVATE tenfold::tenfold tenfold_eigen tenfold_dlpack tenfold_flags)
foreach(header linalg npy dlpack signal)
  file(CONFIGURE OUTPUT ${header}_alone.cpp CONTENT "#include <tenfold/${header}.hpp>\n")
  target_sources(headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}_alone.cpp)
endforeach()

if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  set(all_errors -ferror-limit=0)
endif()
add_test(NAME lookup COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/lookup ${check_with_eigen} -I${PROJECT_SOURCE_DIR}/test
  -idirafter$<TARGET_PROPERTY:tenfold_boost,INTERFACE_INCLUDE_DIRECTORIES>
  ${all_errors} COMMAND_EXPAND_LISTS)

add_executable(strict_flags strict_flags.cpp)
target_compile_features(strict_flags PRIVATE cxx_std_23)
target_compile_options(strict_flags PRIVATE -O1 -ffast-math -fno-exceptions -fno-rtti)
target_link_libraries(strict_flags PRIVATE tenfold::tenfold tenfold_eigen tenfold_dlpack tenfold_flags)
add_test(NAME strict_flags COMMAND strict_flags)

# Unoptimised, so that every inline function is a symbol that the linker may share.
add_executable(mixed_flags)
foreach(side widest plain baseline)
  add_library(${side}_side OBJECT mixed_flags.cpp)
  target_compile_definitions(${side}_side PRIVATE SIDE=${side})
  target_compile_options(${side}_side PRIVATE -O0)
  target_link_libraries(${side}_side PRIVATE tenfold::tenfold)
  target_link_libraries(mixed_flags PRIVATE ${side}_side)
endforeach()
target_link_libraries(widest_side PRIVATE tenfold_flags $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
target_compile_definitions(plain_side PRIVATE TENFOLD_NO_SIMD)
target_compile_definitions(baseline_side PRIVATE HAS_MAIN)
add_test(NAME mixed_flags COMMAND mixed_flags)
add_test(NAME shared_symbols
  COMMAND sh -c "${CMAKE_OBJDUMP} --reloc \"$@\" | awk -f \"$0\"" ${CMAKE_CURRENT_SOURCE_DIR}/shared_symbols.awk
          $<TARGET_OBJECTS:short_test> $<TARGET_OBJECTS:interop_test> COMMAND_EXPAND_LISTS)

set(ways package subdirectory)
find_package(Git QUIET)
if(NOT GIT_FOUND)
  tenfold_skip("getting tenfold by FetchContent" "git was not found")
elseif(NOT EXISTS ${PROJECT_SOURCE_DIR}/.git)
  tenfold_skip("getting tenfold by FetchContent" "this is not a git checkout")
else()
  list(APPEND ways fetch)
endif()
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  list(APPEND ways include)
else()
  tenfold_skip("getting tenfold by pkg-config" "pkg-config was not found")
endif()

if(TARGET tenfold_xsimd)
  set(xsimd_package ${TENFOLD_DEPENDENCY_DIR}/xsimd/share/cmake/xsimd)
else()
  set(xsimd_package ${xsimd_DIR})
endif()
if(NOT EXISTS "${xsimd_package}")
  set(xsimd_package "")
  tenfold_skip("that an installed tenfold finds xsimd" "this xsimd came with no CMake package")
endif()
foreach(way IN LISTS ways)
  add_test(NAME consumer_${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume ${way}
                                        $<$<STREQUAL:${way},package>:${xsimd_package}>)
  set_tests_properties(consumer_${way} PROPERTIES ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endforeach()
add_test(NAME consumer_precompiled COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume_precompiled
  "${xsimd_package}" $<TARGET_PROPERTY:tenfold_eigen,INTERFACE_INCLUDE_DIRECTORIES>)
set_tests_properties(consumer_precompiled PROPERTIES ENVIRONMENT CXX=${CMAKE_CXX_COMPILER} COST 100)

find_program(TENFOLD_QEMU qemu-x86_64)
if(TENFOLD_QEMU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_test(NAME consumer_dispatch COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume_dispatch
    "${xsimd_package}" $<TARGET_PROPERTY:tenfold_eigen,INTERFACE_INCLUDE_DIRECTORIES>)
  set_tests_properties(consumer_dispatch PROPERTIES ENVIRONMENT CXX=${CMAKE_CXX_COMPILER} COST 90)
else()
  tenfold_skip("tenfold_dispatch" "it takes x86-64 and qemu-x86_64")
endif()
