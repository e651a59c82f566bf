if(CMAKE_DISABLE_FIND_PACKAGE_MPI)
  tenfold_skip(MPI "CMAKE_DISABLE_FIND_PACKAGE_MPI is on; the preset backends runs it")
  return()
elseif(NOT MPI_CXX_FOUND)
  tenfold_skip(MPI "it was not found")
  return()
endif()

add_library(mpi_main OBJECT main.cpp collectives.cpp)
target_compile_options(mpi_main PUBLIC -O0)
target_link_libraries(mpi_main PUBLIC tenfold::tenfold test_support MPI::MPI_CXX)

write_snippets(snippets.cpp docs/mpi.md)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp PROPERTIES COMPILE_OPTIONS "-include;mpi.h")
add_executable(mpi_test ../units/mpi.cpp ${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp)
target_link_libraries(mpi_test PRIVATE tenfold_simd mpi_main test_support $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)

# The layer treats every elementwise op alike, so those rows run on their first type only.
add_executable(mpi_op_database ../opdb/runner.cpp ../units/rows_for_mpi_maps.cpp ../units/rows_for_mpi_folds.cpp)
set_source_files_properties(../units/rows_for_mpi_maps.cpp PROPERTIES COMPILE_DEFINITIONS OPDB_OTHERS=none)
set_source_files_properties(../units/rows_for_mpi_folds.cpp PROPERTIES COMPILE_DEFINITIONS OPDB_OTHERS=dynamic)
target_link_libraries(mpi_op_database PRIVATE tenfold_plain mpi_main op_references test_support)
target_compile_definitions(mpi_op_database PRIVATE OPDB_FIRST=all
  HAS_EVERY_ROW=false OPDB_BACKEND="mpi_backend.hpp" OPDB_NAMESPACE=on_mpi)

add_mpi_test(mpi_1 1 mpi_test --run_test=!@several)
foreach(processes 2 4)
  add_mpi_test(mpi_${processes} ${processes} mpi_test)
endforeach()
foreach(processes 1 2 4)
  add_mpi_test(mpi_op_database_${processes} ${processes} mpi_op_database)
endforeach()

list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE mpi_includes)
precompile_for_refusals(check_with_mpi tenfold/mpi.hpp ${mpi_includes})
add_refusals(mpi_refused refused.cpp ${check_with_mpi})
