file(GLOB pages RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
list(REMOVE_ITEM pages docs/cuda.md docs/mpi.md) # their own tests take these
write_snippets(snippets.cpp README.md ${pages})

add_suites(docs -O0 ${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp)
set_target_properties(docs_test PROPERTIES UNITY_BUILD OFF)
# Plain loops print the same plans on any processor.
target_compile_definitions(docs_test PRIVATE TENFOLD_NO_SIMD)
target_link_libraries(docs_test PRIVATE tenfold_dlpack)
