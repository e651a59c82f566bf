# tenfold::precompiled, in tenfold's own tree and once it is installed.
#
# Its code depends on flags such as -march, which a project may set on any target. So the target
# only marks its users. Once all are known, those with the same flags get one library of src/, built
# with those flags, and one precompiled header.
cmake_policy(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/inspect.cmake)

function(tenfold_fill_precompiled target sources)
  target_link_libraries(${target} INTERFACE tenfold::tenfold)
  get_property(is_due GLOBAL PROPERTY TENFOLD_SOURCES SET)
  if(NOT is_due)
    set_property(GLOBAL PROPERTY TENFOLD_SOURCES ${sources})
    # Twice, so as to follow other deferred calls, which may add targets.
    cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL cmake_language DEFER CALL tenfold_precompile)
  endif()
endfunction()

# Sets `parts` to the optional files of src/ that a text has use for, and `macros` to those that leave
# the others in the headers. They take longer to build than a small project does.
function(tenfold_choose_parts text)
  set(parts "")
  set(macros TENFOLD_PRECOMPILED)
  set(products "tenfold/(eigen|linalg)\\.hpp")
  set(solvers "tenfold/linalg\\.hpp")
  set(orthogonal "[^a-z_](qr|eigh|eigvalsh|svd|svdvals|pinv|lstsq|matrix_rank)\\(")
  set(fourier "tenfold/(fft|signal)\\.hpp")
  set(npy "tenfold/npy\\.hpp")
  set(npz "tenfold/npz\\.hpp")
  set(safetensors "tenfold/safetensors\\.hpp")
  if(text MATCHES "# *define +EIGEN_") # the library would not see that macro
    string(REGEX REPLACE "${products}|${fourier}" "" text "${text}")
  endif()
  foreach(part products solvers orthogonal fourier npy npz safetensors)
    if(text MATCHES "${${part}}" AND (NOT part STREQUAL "orthogonal" OR solvers IN_LIST parts))
      list(APPEND parts ${part})
    else()
      string(TOUPPER ${part} name)
      list(APPEND macros TENFOLD_HEADER_ONLY_${name})
    endif()
  endforeach()
  return(PROPAGATE parts macros)
endfunction()

# Has `target` compile as `model` does, with the include paths of all `users`, and precompile the header.
function(tenfold_compile_like target model users)
  foreach(property POSITION_INDEPENDENT_CODE CXX_STANDARD CXX_EXTENSIONS CXX_VISIBILITY_PRESET
                   VISIBILITY_INLINES_HIDDEN CXX_COMPILER_LAUNCHER COMPILE_FLAGS)
    get_property(value TARGET ${model} PROPERTY ${property})
    set_property(TARGET ${target} PROPERTY ${property} ${value})
  endforeach()
  get_property(folder TARGET ${model} PROPERTY SOURCE_DIR)
  get_directory_property(flags DIRECTORY ${folder} DEFINITION CMAKE_CXX_FLAGS)
  if(NOT flags STREQUAL CMAKE_CXX_FLAGS)
    set_property(TARGET ${target} APPEND_STRING PROPERTY COMPILE_FLAGS " ${flags}")
  endif()
  tenfold_summarise_language(language ${model})
  if(pie IN_LIST language)
    set_property(TARGET ${target} PROPERTY POSITION_INDEPENDENT_CODE OFF)
    set_property(TARGET ${target} APPEND_STRING PROPERTY COMPILE_FLAGS " -fPIE")
  endif()

  get_directory_property(macros DIRECTORY ${folder} COMPILE_DEFINITIONS)
  get_property(relevant GLOBAL PROPERTY TENFOLD_MACROS)
  list(TRANSFORM users REPLACE ".+" "$<TARGET_PROPERTY:\\0,INCLUDE_DIRECTORIES>" OUTPUT_VARIABLE paths)
  get_property(sources GLOBAL PROPERTY TENFOLD_SOURCES)
  set_target_properties(${target} PROPERTIES
    COMPILE_OPTIONS "$<TARGET_PROPERTY:${model},COMPILE_OPTIONS>;-w"
    COMPILE_FEATURES "$<TARGET_PROPERTY:${model},COMPILE_FEATURES>"
    COMPILE_DEFINITIONS "$<FILTER:$<TARGET_PROPERTY:${model},COMPILE_DEFINITIONS>;${macros},INCLUDE,${relevant}>"
    INCLUDE_DIRECTORIES "${paths}"
    PRECOMPILE_HEADERS ${sources}/headers.hpp
    EXCLUDE_FROM_ALL ON UNITY_BUILD OFF CXX_CLANG_TIDY "" AUTOMOC OFF CXX_SCAN_FOR_MODULES OFF)
endfunction()

# Adds the library for some targets with the same flags, and has them use it.
function(tenfold_share library users text)
  tenfold_choose_parts("${text}")
  get_property(sources GLOBAL PROPERTY TENFOLD_SOURCES)
  list(APPEND parts runtime kernels)
  list(TRANSFORM parts REPLACE ".+" "${sources}/\\0.cpp")
  add_library(${library} STATIC ${parts})
  # These have to mark the declarations before they see them.
  list(FILTER parts INCLUDE REGEX "(runtime|npy|npz|safetensors)\\.cpp$")
  set_source_files_properties(${parts} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

  list(GET users 0 model)
  foreach(user IN LISTS users) # position-independent code serves all
    tenfold_summarise_language(language_${user} ${user})
    if(pic IN_LIST language_${user} OR (pie IN_LIST language_${user} AND NOT pic IN_LIST language_${model}))
      set(model ${user})
    endif()
  endforeach()
  tenfold_compile_like(${library} ${model} "${users}")
  string(MD5 key "${language_${model}}")
  set(header_${key} ${library})

  foreach(user IN LISTS users)
    target_compile_definitions(${user} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${macros}>")
    # A precompiled header loses the pragma in simd/simd.hpp that keeps g++ 12 from warning of its
    # own AVX-512 intrinsics.
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
      target_compile_options(${user} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-init-self>)
    endif()
    tenfold_link_first(${user} ${library})

    tenfold_find_libraries(libraries ${user})
    set(own_headers "")
    tenfold_collect(own_headers ${user} PRECOMPILE_HEADERS PRECOMPILE_HEADERS_REUSE_FROM)
    tenfold_collect(own_headers "${libraries}" INTERFACE_PRECOMPILE_HEADERS)
    string(MD5 key "${language_${user}}")
    if(own_headers)
      set_property(TARGET ${user} APPEND PROPERTY PRECOMPILE_HEADERS
                   "$<$<COMPILE_LANGUAGE:CXX>:${sources}/headers.hpp>")
      continue()
    elseif(NOT header_${key})
      set(header_${key} ${library}_for_${user})
      file(CONFIGURE OUTPUT ${library}.cpp CONTENT "")
      add_library(${header_${key}} OBJECT ${CMAKE_BINARY_DIR}/${library}.cpp)
      tenfold_compile_like(${header_${key}} ${user} "${users}")
    endif()
    target_precompile_headers(${user} REUSE_FROM ${header_${key}})
  endforeach()
endfunction()

# It comes first, as it may need what the user links, such as libzip. A static library holds the
# objects instead, so that it is complete when it is installed.
function(tenfold_link_first user library)
  get_property(type TARGET ${user} PROPERTY TYPE)
  if(type STREQUAL STATIC_LIBRARY)
    target_sources(${user} PRIVATE "$<FILTER:$<TARGET_OBJECTS:${library}>,EXCLUDE,cmake_pch>")
    return()
  endif()
  set(property LINK_LIBRARIES)
  if(type STREQUAL OBJECT_LIBRARY)
    set(property INTERFACE_LINK_LIBRARIES)
    set_property(TARGET ${user} PROPERTY TENFOLD_LIBRARY ${library})
  endif()
  get_property(others TARGET ${user} PROPERTY ${property})
  set_property(TARGET ${user} PROPERTY ${property} $<BUILD_INTERFACE:${library}> ${others})
endfunction()

function(tenfold_precompile)
  set(folders ${CMAKE_SOURCE_DIR})
  set(targets "")
  while(folders)
    list(POP_FRONT folders folder)
    get_directory_property(here DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    get_directory_property(below DIRECTORY ${folder} SUBDIRECTORIES)
    list(APPEND targets ${here})
    list(APPEND folders ${below})
  endwhile()

  set(keys "")
  foreach(target IN LISTS targets)
    tenfold_find_libraries(libraries ${target})
    if(tenfold::precompiled IN_LIST libraries AND CMAKE_CXX_COMPILER_LOADED)
      tenfold_summarise_flags(flags ${target} "${libraries}")
      tenfold_read_sources(text ${target} "${libraries}")
      string(MD5 key "${flags}")
      list(APPEND keys ${key})
      list(APPEND users_${key} ${target})
      string(APPEND text_${key} "${text}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES keys)
  foreach(key IN LISTS keys)
    list(GET users_${key} 0 first)
    tenfold_share(tenfold_for_${first} "${users_${key}}" "${text_${key}}")
  endforeach()

  foreach(target IN LISTS targets) # which may take an object library's files without linking it
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    list(FILTER sources INCLUDE REGEX "^\\$<TARGET_OBJECTS:")
    list(TRANSFORM sources REPLACE "^.*OBJECTS:(.*)>$" "\\1")
    set(libraries "")
    tenfold_collect(libraries "${sources}" TENFOLD_LIBRARY)
    foreach(library IN LISTS libraries)
      tenfold_link_first(${target} ${library})
    endforeach()
  endforeach()
endfunction()
