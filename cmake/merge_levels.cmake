# Merges the objects of three levels of x86-64 into one that stands for its files, as if built once.
#
# - Each level is linked by itself and its code made local, so no linker can mix the copies of an
#   inline function.
# - A function that other files may call becomes a jump to the chosen level's.
# - Variables that other files may see exist once, and only the chosen level initialises them.
#
# src/dispatch.cpp chooses the level.
cmake_policy(VERSION 3.25)
cmake_path(GET OUTPUT PARENT_PATH folder)
file(MAKE_DIRECTORY ${folder})

# Runs a tool, and sets `printed` to the lines of its output.
function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\n" ";" printed "${printed}")
  return(PROPAGATE printed)
endfunction()

function(write_lines file)
  list(JOIN ARGN "\n" text)
  file(WRITE ${folder}/${file} "${text}\n")
endfunction()

# GNU's tools, also where CMake has chosen LLVM's.
list(TRANSFORM TRIPLE PREPEND --target=)
foreach(tool ld.bfd objcopy objdump)
  run(${CXX} ${TRIPLE} -print-prog-name=${tool})
  set(${tool} ${printed})
endforeach()

# Mangled names: what tenfold and its dependencies define, and that with the standard library.
set(member_of "_Z(GV|T[HVTCW])?Z*N[KVRO]*")
set(ours " ${member_of}(7tenfold|5Eigen|5xsimd)")
set(libraries "${ours}| _Z(GV)?Z*(N[KVRO]*)?(S[tabsiod]|9__gnu_cxx)")
# A line of objdump -t: offset, flags, section, size, visibility and name.
set(symbol "^([0-9a-f]+) (.......) ([^\t]+)\t([0-9a-f]+) +(\\.[a-z]+ )?([^ ]+)$")

# Links a level, and sets functions_LEVEL and variables_LEVEL to the lines of what other files may use.
function(link_level level)
  file(WRITE ${folder}/${level}.ld "SECTIONS { .data.rel.ro.tenfold 0 : ALIGN(8) {
    tenfold_constructors_${level} = .; *(SORT_BY_INIT_PRIORITY(.init_array.*)) *(.init_array) QUAD(0)
    *(SORT_BY_INIT_PRIORITY(.fini_array.*)) *(.fini_array) tenfold_destructors_${level} = . - 8; } }")
  string(REPLACE "|" ";" objects "${OBJECTS_${level}}")
  run(${ld.bfd} -r --force-group-allocation -T ${level}.ld ${objects} -o ${level}.o)

  run(${objdump} --syms --demangle ${level}.o)
  string(REGEX REPLACE "[][]" "" readable "${printed}")
  run(${objdump} --syms ${level}.o)
  set(functions_${level} "")
  set(variables_${level} "")
  foreach(line text IN ZIP_LISTS printed readable)
    if(NOT line MATCHES "^[0-9a-f]+ (g |.w)....(.) [^*]")
      continue()
    elseif(NOT CMAKE_MATCH_2 STREQUAL F)
      list(APPEND variables_${level} "${line}")
    # Other files have their own copy of an inline function, but a template may be instantiated for them.
    elseif(line MATCHES "^[0-9a-f]+ g" OR (text MATCHES "^[^(]*<" AND NOT line MATCHES "${libraries}"))
      list(APPEND functions_${level} "${line}")
    endif()
  endforeach()
  list(FILTER variables_${level} EXCLUDE REGEX "${ours}")
  return(PROPAGATE functions_${level} variables_${level})
endfunction()

# The first level's copy of a variable is the one that stays. If it named one of that level's private
# functions or variables, those would be used though they were never initialised.
function(require_no_private_address line)
  string(REGEX MATCH "${symbol}" line "${line}")
  set(name ${CMAKE_MATCH_6})
  math(EXPR end "0x${CMAKE_MATCH_1} + 0x${CMAKE_MATCH_4}")
  run(${objdump} -r -j ${CMAKE_MATCH_3} --start-address=0x${CMAKE_MATCH_1} --stop-address=${end} 1.o)
  if(printed MATCHES "R_X86_64_64 +\\.(text|bss|data)")
    message(FATAL_ERROR "tenfold_dispatch: the variable ${name} holds the address of something static, of which "
                        "each level has its own. Make it static too, or define it in a file that is built once")
  endif()
endfunction()

foreach(level 1 3 4)
  link_level(${level})
  foreach(line IN LISTS functions_${level})
    string(REGEX MATCH "${symbol}" line "${line}")
    set(place_${level}_${CMAKE_MATCH_6} ${CMAKE_MATCH_3}:0x${CMAKE_MATCH_1})
  endforeach()
  set(kept_${level} "")
  set(options_${level} "")
endforeach()

# The jumps. A level calls its own copy of a template, and all else through the jump, so that a
# function has one address.
set(jumps .text)
foreach(line IN LISTS functions_1)
  string(REGEX MATCH "${symbol}" line "${line}")
  set(name ${CMAKE_MATCH_6})
  set(visibility "${CMAKE_MATCH_5}")
  string(FIND "${CMAKE_MATCH_2}" g strength)
  if(NOT place_3_${name} OR NOT place_4_${name})
    list(APPEND kept_1 ${name})
    continue()
  endif()
  foreach(level 1 3 4)
    list(APPEND options_${level} --add-symbol=${name}.v${level}=${place_${level}_${name}},global,function)
    if(strength EQUAL 0)
      list(APPEND kept_${level} ${name})
      list(APPEND options_${level} --weaken-symbol=${name})
    endif()
  endforeach()
  if(strength EQUAL 0)
    list(APPEND jumps ".globl ${name}")
  else()
    list(APPEND jumps ".weak ${name}")
  endif()
  if(visibility)
    list(APPEND jumps "${visibility}${name}")
  endif()
  list(APPEND jumps ".type ${name}, @function" "${name}: endbr64" "cmpl $3, tenfold_level(%rip)"
       "ja ${name}.v4" "je ${name}.v3" "jmp ${name}.v1" ".size ${name}, . - ${name}")
endforeach()
write_lines(jumps.s ${jumps} ".section .init_array.00101, \"aw\"" ".p2align 3" ".quad tenfold_choose_level"
  ".section .init_array, \"aw\"" ".p2align 3" ".quad tenfold_construct_level"
  ".section .fini_array, \"aw\"" ".p2align 3" ".quad tenfold_destroy_level"
  ".section .note.GNU-stack, \"\", @progbits")
run(${CXX} ${TRIPLE} -c jumps.s)

foreach(line IN LISTS variables_1)
  string(REGEX MATCH "[^ ]+$" name "${line}")
  list(APPEND kept_1 ${name})
  set(is_in_first_${name} ON)
  if(line MATCHES "^[0-9a-f]+ g.....O \\.(data|rodata)" AND NOT name MATCHES "^_ZT")
    require_no_private_address("${line}")
  endif()
endforeach()
# A later level keeps its tables of virtual functions, and whatever else may name its code and has
# no copy in the first. Types must be told apart alike everywhere.
foreach(level 3 4)
  foreach(line IN LISTS variables_${level})
    string(REGEX MATCH "[^ ]+$" name "${line}")
    if(line MATCHES " \\.t?bss| _ZT[IS]| tenfold_" OR (is_in_first_${name} AND NOT name MATCHES "^_ZT[VTC]"))
      list(APPEND kept_${level} ${name})
      list(APPEND options_${level} --weaken-symbol=${name})
    endif()
  endforeach()
  list(APPEND options_${level} --redefine-sym=malloc=tenfold_aligned_malloc)
endforeach()

foreach(level 1 3 4)
  write_lines(${level}.kept ${kept_${level}})
  write_lines(${level}.options --keep-global-symbols=${level}.kept ${options_${level}})
  run(${objcopy} @${level}.options ${level}.o)
endforeach()
run(${ld.bfd} -r jumps.o 1.o 3.o 4.o -o merged.o)
run(${objcopy} --wildcard -L *.v[134] -L tenfold_*_level -L tenfold_level -L tenfold_*structors_?
    -L tenfold_aligned_malloc merged.o ${OUTPUT})
