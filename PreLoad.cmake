# The presets take Ninja if it is there, as make waits for each library before it compiles its users.
# A preset itself could only demand it.
if(DEFINED ENV{TENFOLD_PREFERS_NINJA} AND NOT DEFINED ENV{CMAKE_GENERATOR}
   AND NOT EXISTS ${CMAKE_BINARY_DIR}/CMakeCache.txt)
  find_program(ninja ninja NO_CACHE)
  if(ninja)
    set(CMAKE_GENERATOR Ninja CACHE INTERNAL "")
  endif()
endif()
