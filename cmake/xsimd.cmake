# How the library finds xsimd, in its own tree and once it is installed.

# Sets `out` to the include folder of xsimd 13.2 or later, or to nothing.
function(tenfold_find_xsimd out)
  set(headers "")
  # Its package accepts only the same major version, so the version is checked here instead.
  if(NOT TARGET xsimd OR xsimd_DIR)
    find_package(xsimd QUIET)
  endif()
  if(TARGET tenfold_xsimd)
    get_target_property(headers tenfold_xsimd INTERFACE_INCLUDE_DIRECTORIES)
  elseif(TARGET xsimd)
    get_target_property(headers xsimd INTERFACE_INCLUDE_DIRECTORIES)
    if(DEFINED xsimd_VERSION AND xsimd_VERSION VERSION_LESS 13.2)
      set(headers "")
    endif()
  endif()
  set(${out} "${headers}" PARENT_SCOPE)
endfunction()

function(tenfold_use_xsimd target)
  tenfold_find_xsimd(headers)
  if(headers)
    target_include_directories(${target} SYSTEM INTERFACE "$<BUILD_INTERFACE:${headers}>")
  else()
    message(STATUS "tenfold: xsimd 13.2 or later was not found, so tenfold will use plain loops")
  endif()
endfunction()
