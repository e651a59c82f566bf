add_library(library STATIC fit.cpp)
target_link_libraries(library PUBLIC tenfold::precompiled options)

install(TARGETS library options EXPORT consumer)
install(EXPORT consumer DESTINATION share)
