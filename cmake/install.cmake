# What `cmake --install` installs, and the Debian package of it.
set(programs tway_cli)
if(TARGET tway_mpi)
  list(APPEND programs tway_mpi)
endif()

if(NOT TWAY_INSTALL)
  if(NOT PROJECT_IS_TOP_LEVEL)
    # A project that fetches tway wants the library. It can still ask for these by name.
    set_target_properties(tway_commands ${programs} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The installed library is shared, so that its users need no CUDA toolkit and none of our libraries'
# development files. Structs may grow in a minor version, so programs are then compiled again.
add_library(tway_shared SHARED host/include/tway/tway.hpp)
set_target_properties(tway_shared PROPERTIES
  OUTPUT_NAME tway EXPORT_NAME tway LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(tway_shared PUBLIC cxx_std_20)
target_link_libraries(tway_shared PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,tway>)
# A user's own copy of either must not be mixed with ours.
target_link_options(tway_shared PRIVATE LINKER:--exclude-libs=libcadical.a:libcudart_static.a)

install(TARGETS ${programs})
install(TARGETS tway_shared EXPORT tway INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY host/include/tway TYPE INCLUDE)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs examples results TYPE DOC OPTIONAL USE_SOURCE_PERMISSIONS)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tway)
install(EXPORT tway NAMESPACE tway:: FILE twayConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(twayConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/twayConfigVersion.cmake DESTINATION ${package_folder})

# These two are written by a program that has just been built.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_subdirectory(host/cli/manual)
  install(FILES ${PROJECT_BINARY_DIR}/tway.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/tway.bash RENAME tway
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The tway project")
  set(CPACK_PACKAGE_DESCRIPTION
      "Orders test suites so that the rows that add the most come first, measures their coverage,
generates covering arrays, locates the combinations that cause failures, and compares strategies.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  include(CPack)
endif()
