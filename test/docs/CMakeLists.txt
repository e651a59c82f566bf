file(GLOB pages RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
list(REMOVE_ITEM pages docs/cuda.md docs/mpi.md) # their own tests take these
write_snippets(snippets.cpp README.md ${pages})

# Plain loops print the same plans on any processor.
add_suites(docs tenfold_plain_products -O0 ${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp)
target_link_libraries(docs_test PRIVATE tenfold_dlpack)
