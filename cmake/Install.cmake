# The shared library, what `cmake --install` puts where, and the .deb.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(packaging ${CMAKE_CURRENT_LIST_DIR}/packaging)

# One library holds every module that the API needs, so its users need neither Kokkos nor a GPU
# compiler. The API's structs may grow with a minor version, which is therefore in the soname.
add_library(emmsp_library SHARED $<TARGET_OBJECTS:emmsp_forecast>)
add_library(emmsp::emmsp ALIAS emmsp_library)
target_link_libraries(emmsp_library PRIVATE emmsp_forecast)
target_link_options(emmsp_library PRIVATE -Wl,--version-script=${packaging}/exports.map)
target_compile_features(emmsp_library PUBLIC cxx_std_20)
target_include_directories(emmsp_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>)
set_target_properties(emmsp_library PROPERTIES
  OUTPUT_NAME emmsp EXPORT_NAME emmsp LINKER_LANGUAGE CXX LINK_DEPENDS ${packaging}/exports.map
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib INSTALL_RPATH_USE_LINK_PATH ON
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/emmsp)
install(TARGETS emmsp_library EXPORT emmsp INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/include/emmsp TYPE INCLUDE)
install(EXPORT emmsp NAMESPACE emmsp:: FILE emmspConfig.cmake DESTINATION ${config_folder})
write_basic_package_version_file(emmspConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/emmspConfigVersion.cmake DESTINATION ${config_folder})

# Everything that `cmake --install` needs, without the tests.
add_custom_target(installable)
add_dependencies(installable emmsp_library)

foreach(program emmsp emmsp-bench)
  set_target_properties(${program} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${program})
  install(FILES ${packaging}/completion.bash RENAME ${program}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  # A program prints its own manual page. One built for a GPU may not start on this machine, which
  # must not stop the build or the installation.
  set(page ${PROJECT_BINARY_DIR}/${program}.1)
  add_custom_command(OUTPUT ${page} DEPENDS ${program} VERBATIM
    COMMAND sh -c [["$0" --manual > "$1" || rm "$1"]] $<TARGET_FILE:${program}> ${page})
  add_custom_target(${program}-manual ALL DEPENDS ${page})
  add_dependencies(installable ${program}-manual)
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 OPTIONAL)
endforeach()

install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES src/calendar/holiday_table/LICENSE TYPE DOC RENAME copyright.holidays)
install(DIRECTORY data/ DESTINATION ${CMAKE_INSTALL_DATADIR}/emmsp)
# A Kokkos from cmake/build-kokkos.sh is linked in, so its notices travel with the programs.
foreach(library kokkos kokkos-kernels)
  install(FILES .deps/trilinos/${library}/LICENSE TYPE DOC RENAME copyright.${library} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The emmsp project" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION "Programs and a C++ library that forecast the series in a CSV file or workbook,
with intervals, backtests and HTML reports, on Kokkos.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# dpkg-shlibdeps cannot see libxlsxwriter, which is loaded on first use.
execute_process(COMMAND dpkg-query --search */${EMMSP_XLSXWRITER} OUTPUT_VARIABLE owner ERROR_QUIET)
string(REGEX MATCH "^[^:]+" xlsxwriter_package "${owner}")
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS tzdata ${xlsxwriter_package})
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_EMMSP_CPU_ARCH ${EMMSP_CPU_ARCH})
set(CPACK_PROJECT_CONFIG_FILE ${packaging}/RefuseNative.cmake)
include(CPack)
