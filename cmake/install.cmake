# The headers, a CMake package, a pkg-config file and the debuggers' scripts. None of them records
# where it was installed.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/tenfold)
install(DIRECTORY include/tenfold TYPE INCLUDE)
install(DIRECTORY src DESTINATION ${package_dir})
install(DIRECTORY debug/ DESTINATION ${CMAKE_INSTALL_DATADIR}/tenfold FILES_MATCHING PATTERN *.py
        PATTERN __pycache__ EXCLUDE)
install(TARGETS tenfold EXPORT tenfold INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT tenfold NAMESPACE tenfold:: FILE tenfold-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(tenfold-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES cmake/tenfold-config.cmake cmake/cuda.cmake cmake/xsimd.cmake cmake/fft.cmake
              cmake/precompiled.cmake cmake/inspect.cmake cmake/dispatch.cmake cmake/merge_levels.cmake
              ${PROJECT_BINARY_DIR}/tenfold-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH headers_from_pc ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig
                                   ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/tenfold.pc.in tenfold.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tenfold.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

if(NOT PROJECT_IS_TOP_LEVEL) # where the folder would be the parent's, with its own LICENSE
  set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATAROOTDIR}/doc/tenfold)
endif()
install(FILES LICENSE TYPE DOC)
