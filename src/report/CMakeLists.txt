find_package(nlohmann_json REQUIRED)
pkg_check_modules(xlsxwriter REQUIRED IMPORTED_TARGET GLOBAL xlsxwriter)

emmsp_add_module(report
  SOURCES bar_charts.cpp console.cpp destination.cpp line_chart.cpp output.cpp page.cpp plot.cpp rows.cpp scale.cpp
          sketch.cpp table.cpp text.cpp write_behind.cpp
  DEPENDS fmt::fmt nlohmann_json::nlohmann_json)
# A module of its own, so that a program that writes only text needs neither library.
emmsp_add_module(typed_report
  SOURCES parquet_writer.cpp scratch_file.cpp workbook.cpp
  DEPENDS emmsp_parquet emmsp_report fmt::fmt PkgConfig::xlsxwriter ${CMAKE_DL_LIBS})

# workbook.cpp loads libxlsxwriter on first use. Linking it still gives its headers and search path.
target_link_options(emmsp_typed_report INTERFACE -Wl,--as-needed)
list(GET xlsxwriter_LINK_LIBRARIES 0 library)
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "SONAME +([^\n]+)" soname "${headers}")
set(EMMSP_XLSXWRITER ${CMAKE_MATCH_1} CACHE INTERNAL "The soname of libxlsxwriter")
# In a wheel it has another name, and is found through the library that Wheel.cmake makes.
set_source_files_properties(workbook.cpp PROPERTIES COMPILE_DEFINITIONS
  EMMSP_XLSXWRITER="$<IF:$<BOOL:${SKBUILD}>,$ORIGIN/libworkbook.so.0,${EMMSP_XLSXWRITER}>")
