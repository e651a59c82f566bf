# tenfold_dispatch(TARGET FILE...): builds some of a target's files for each level of x86-64, and has
# the program run the best that its processor has. merge_levels.cmake keeps the levels apart.
cmake_policy(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/inspect.cmake)

function(tenfold_dispatch target)
  if(NOT TARGET ${target} OR NOT ARGN)
    message(FATAL_ERROR "tenfold_dispatch takes a target, and then its files")
  endif()
  get_property(type TARGET ${target} PROPERTY TYPE)
  get_property(folder TARGET ${target} PROPERTY SOURCE_DIR)
  if(type MATCHES "OBJECT|INTERFACE|UTILITY" OR NOT folder STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    message(FATAL_ERROR "tenfold_dispatch: ${target} must be a program or a static, shared or module library of this folder")
  endif()
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64)$" OR NOT CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    message(STATUS "tenfold_dispatch: only x86-64 with ELF has levels, so ${target} is built once")
    target_sources(${target} PRIVATE ${ARGN})
    return()
  endif()

  get_property(is_due TARGET ${target} PROPERTY TENFOLD_DISPATCHED SET)
  set_property(TARGET ${target} APPEND PROPERTY TENFOLD_DISPATCHED ${ARGN})
  if(NOT is_due) # the target may yet get flags and libraries
    cmake_language(EVAL CODE "cmake_language(DEFER CALL tenfold_add_levels ${target})")
  endif()
endfunction()

# Adds an object library of `files`, which compiles as `target` does but for its instruction set.
function(tenfold_add_level name target architecture files)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${files})
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FLAGS COMPILE_FEATURES
                   LINK_LIBRARIES PRECOMPILE_HEADERS POSITION_INDEPENDENT_CODE CXX_STANDARD CXX_EXTENSIONS
                   CXX_VISIBILITY_PRESET VISIBILITY_INLINES_HIDDEN CXX_COMPILER_LAUNCHER COMPILE_WARNING_AS_ERROR)
    get_property(value TARGET ${target} PROPERTY ${property})
    set_property(TARGET ${name} PROPERTY ${property} ${value})
  endforeach()
  get_property(dependencies TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  if(dependencies)
    add_dependencies(${name} ${dependencies})
  endif()
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(type MATCHES "SHARED|MODULE")
    get_property(macro TARGET ${target} PROPERTY DEFINE_SYMBOL)
    if(NOT macro)
      string(MAKE_C_IDENTIFIER ${target}_EXPORTS macro)
    endif()
    target_compile_definitions(${name} PRIVATE ${macro})
  endif()
  # CMake does not tell which folders were SYSTEM, so those are taken that are not the project's own.
  get_property(paths TARGET ${target} PROPERTY INCLUDE_DIRECTORIES)
  foreach(path IN LISTS paths)
    cmake_path(IS_PREFIX CMAKE_SOURCE_DIR "${path}" is_own)
    cmake_path(IS_PREFIX CMAKE_BINARY_DIR "${path}" is_fetched)
    if(IS_ABSOLUTE "${path}" AND (is_fetched OR NOT is_own))
      target_include_directories(${name} SYSTEM PRIVATE "${path}")
    endif()
  endforeach()

  # The merge needs machine code, and symbols that can be made local.
  target_compile_options(${name} PRIVATE -march=${architecture} -fno-lto $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
  set_property(TARGET ${name} PROPERTY INTERPROCEDURAL_OPTIMIZATION OFF)
  # Or its ASan would take each level's variables for definitions in conflict.
  target_compile_options(${name} PRIVATE
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:--start-no-unused-arguments -fno-sanitize-address-globals-dead-stripping --end-no-unused-arguments>")
endfunction()

function(tenfold_add_levels target)
  get_property(files TARGET ${target} PROPERTY TENFOLD_DISPATCHED)
  get_property(others TARGET ${target} PROPERTY SOURCES)
  foreach(list files others)
    list(TRANSFORM ${list} PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/$]")
  endforeach()
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  foreach(source path IN ZIP_LISTS sources others)
    if(path IN_LIST files)
      list(REMOVE_ITEM sources ${source})
    endif()
  endforeach()

  tenfold_find_libraries(libraries ${target})
  tenfold_summarise_flags(flags ${target} "${libraries}")
  if(flags MATCHES "-march=(native|x86-64-v[34])|-mavx[0-9a-z]*")
    message(WARNING "tenfold_dispatch: ${target} has ${CMAKE_MATCH_0}, so older processors cannot run it")
  endif()

  set(inputs "")
  set(built "")
  foreach(level 1 3 4)
    set(name ${target}_v${level})
    string(REPLACE -v1 "" architecture x86-64-v${level})
    tenfold_add_level(${name} ${target} ${architecture} "${files}")
    # Eigen's matrices keep the layout and the allocator that they have in the other files.
    if(level GREATER 1 AND NOT flags MATCHES "EIGEN_[A-Z_]*ALIGN")
      target_compile_definitions(${name} PRIVATE EIGEN_MAX_ALIGN_BYTES=16 EIGEN_MAX_STATIC_ALIGN_BYTES=16
        "EIGEN_MALLOC_ALREADY_ALIGNED=(__FreeBSD__||__GLIBC__&&!__SANITIZE_ADDRESS__)")
      target_compile_options(${name} PRIVATE -fno-builtin-malloc) # or it might become calloc
    endif()
    set(precompiled $<TARGET_PROPERTY:${name},TENFOLD_LIBRARY>)
    set(objects "$<TARGET_OBJECTS:${name}>$<$<BOOL:${precompiled}>:$<SEMICOLON>$<TARGET_FILE:${precompiled}>>")
    list(APPEND inputs "-DOBJECTS_${level}=$<JOIN:${objects},|>")
    list(APPEND built ${name} "${objects}")
  endforeach()
  get_property(own_sources GLOBAL PROPERTY TENFOLD_SOURCES)
  target_sources(${target}_v1 PRIVATE ${own_sources}/dispatch.cpp)
  set_source_files_properties(${own_sources}/dispatch.cpp PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -w)

  set(merged ${CMAKE_CURRENT_BINARY_DIR}/${target}_levels/$<CONFIG>/levels.o)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/merge_levels.cmake)
  add_custom_command(OUTPUT ${merged} DEPENDS ${script} ${built} VERBATIM
    COMMAND ${CMAKE_COMMAND} ${inputs} -DOUTPUT=${merged} -DCXX=${CMAKE_CXX_COMPILER}
            -DTRIPLE=${CMAKE_CXX_COMPILER_TARGET} -P ${script}
    COMMENT "Merging the levels of ${target}")
  set_property(TARGET ${target} PROPERTY SOURCES ${sources} ${merged})
  set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE CXX)
endfunction()
