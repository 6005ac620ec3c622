# What a wheel holds besides the Python files: the extension, the launcher, and the licences of all
# that is compiled into them or that auditwheel puts beside them.
install(TARGETS emmsp_core DESTINATION emmsp COMPONENT python)
install(PROGRAMS launcher.py RENAME emmsp DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)

# auditwheel bundles only what is linked, and the extension loads libxlsxwriter on first use. So it
# loads this empty library, which links that one.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(workbook MODULE ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(workbook PRIVATE -Wl,--no-as-needed PkgConfig::xlsxwriter)
# With a bare .so, tools that list a package would take it for a module.
set_target_properties(workbook PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON SUFFIX .so.0)
add_dependencies(emmsp_core workbook)
install(TARGETS workbook DESTINATION emmsp COMPONENT python)

# GCC 12 gave std::condition_variable::wait a new symbol version, as glibc 2.35 did hypot. RHEL 9's
# libraries lack them.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_library(emmsp_older_symbols OBJECT older_symbols.cpp)
  target_link_libraries(emmsp_core PRIVATE emmsp_older_symbols)
  target_link_options(emmsp_core PRIVATE
    -Wl,--wrap=hypot,--wrap=_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE)
endif()

function(emmsp_ship_licence name file)
  install(FILES ${file} DESTINATION ${SKBUILD_METADATA_DIR}/licenses/bundled RENAME ${name}
          COMPONENT python OPTIONAL)
endfunction()

foreach(library kokkos kokkos-kernels)
  emmsp_ship_licence(${library} ${PROJECT_SOURCE_DIR}/.deps/trilinos/${library}/LICENSE)
endforeach()
file(GLOB nanobind_licence ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
emmsp_ship_licence(nanobind "${nanobind_licence}")
# nanobind's hash map has its licence only at the head of its source.
emmsp_ship_licence(robin-map ${nanobind_DIR}/../ext/robin_map/include/tsl/robin_map.h)

# Debian keeps a package's notices in one file, which refers to the longer licences by name.
# Boost's licence asks for no notice in compiled code.
foreach(package libcli11-dev libeigen3-dev libfmt-dev libgomp1 libhowardhinnant-date-dev
                libminizip-dev libtomlplusplus-dev libuchardet-dev libutf8proc-dev libxlsxwriter-dev libxxhash-dev
                nlohmann-json3-dev)
  string(REGEX REPLACE "^lib(howardhinnant-)?|-dev$|1$" "" name ${package})
  emmsp_ship_licence(${name} /usr/share/doc/${package}/copyright)
endforeach()
# libxlsxwriter brings OpenSSL with it, whose package has another name on Debian 13.
foreach(package libssl3 libssl3t64)
  emmsp_ship_licence(crypto /usr/share/doc/${package}/copyright)
endforeach()
foreach(licence Apache-2.0 GPL-3 MPL-1.1 MPL-2.0)
  emmsp_ship_licence(${licence} /usr/share/common-licenses/${licence})
endforeach()
