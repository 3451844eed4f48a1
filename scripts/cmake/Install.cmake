include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS hitbench_core hitbench_shared EXPORT hitbench
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY core/include/hitbench TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hitbench)
install(EXPORT hitbench NAMESPACE hitbench:: FILE hitbenchConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(hitbenchConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/hitbenchConfigVersion.cmake DESTINATION ${package_folder})

# Paths relative to the pkg-config file stay right under any --prefix.
file(RELATIVE_PATH INCLUDE_FROM_LIB ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN OPENMP_RUNTIME " " OPENMP_LINK_FLAGS)
configure_file(${CMAKE_CURRENT_LIST_DIR}/hitbench.pc.in hitbench.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/hitbench.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET hitbench)
  set_target_properties(hitbench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS hitbench)
  install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
  install(DIRECTORY docs TYPE DOC)
  install(DIRECTORY scenes/examples DESTINATION ${CMAKE_INSTALL_DOCDIR}/scenes OPTIONAL)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The hitbench project")
  set(CPACK_PACKAGE_DESCRIPTION
      "Overlap, contact and sweep queries with the same bits on every backend,
and a program that verifies, times, compares and tunes them.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
