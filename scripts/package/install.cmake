# What cmake --install and CPack deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(here ${CMAKE_CURRENT_LIST_DIR})
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/quire)

install(TARGETS quire libquire libquire_shared)
install(DIRECTORY include/quire TYPE INCLUDE)
install(DIRECTORY sandbox skills DESTINATION ${CMAKE_INSTALL_DATADIR}/quire USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(PROGRAMS scripts/build-image scripts/build-sandbox DESTINATION ${CMAKE_INSTALL_DATADIR}/quire/scripts)
install(FILES scripts/common.sh DESTINATION ${CMAKE_INSTALL_DATADIR}/quire/scripts)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES docs/quire.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${here}/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME quire)

# Both package files find the headers from where they lie, so the prefix can be chosen when installing.
file(RELATIVE_PATH library_to_headers /${CMAKE_INSTALL_LIBDIR} /${CMAKE_INSTALL_INCLUDEDIR})
list(TRANSFORM LIBRARIES_LIBRARIES PREPEND -l OUTPUT_VARIABLE private_libraries)
list(JOIN private_libraries " " private_libraries)
configure_file(${here}/quire.pc.in quire.pc @ONLY)
configure_file(${here}/quire-config.cmake.in quire-config.cmake @ONLY)
write_basic_package_version_file(quire-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/quire.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${PROJECT_BINARY_DIR}/quire-config.cmake ${PROJECT_BINARY_DIR}/quire-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The quire project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot see the libraries that are loaded when first needed, nor the programs that are run.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "bubblewrap (>= 0.8), libharfbuzz0b, libmicrohttpd12t64 | libmicrohttpd12, libcurl4t64 | libcurl4, fonts-crosextra-carlito, fonts-crosextra-caladea, fonts-liberation")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, mmdebstrap, debian-archive-keyring")
include(CPack)
