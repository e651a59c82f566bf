# The rows are compiled once for each back end, and all are linked into one program.
set(rows rows/arithmetic.cpp rows/eager.cpp rows/logic.cpp rows/math.cpp rows/reductions.cpp
         rows/scans.cpp rows/shapes.cpp)

add_executable(op_database references.cpp runner.cpp samples.cpp)
target_compile_definitions(op_database PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(op_database PRIVATE test_support test_main)
add_test(NAME op_database COMMAND op_database)

function(add_backend name header)
  add_library(rows_${name} OBJECT ${rows})
  target_compile_definitions(rows_${name} PRIVATE OPDB_BACKEND="${header}" ${ARGN})
  target_link_libraries(rows_${name} PRIVATE tenfold::tenfold tenfold_eigen test_support)
  target_link_libraries(op_database PRIVATE rows_${name})
endfunction()

add_backend(plain cpu_backend.hpp TENFOLD_NO_SIMD)
add_backend(simd cpu_backend.hpp)
