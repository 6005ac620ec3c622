find_package(nlohmann_json REQUIRED)
pkg_check_modules(xlsxwriter REQUIRED IMPORTED_TARGET GLOBAL xlsxwriter)

emmsp_add_module(report
  SOURCES bar_charts.cpp console.cpp destination.cpp line_chart.cpp output.cpp page.cpp plot.cpp rows.cpp scale.cpp
          sketch.cpp table.cpp text.cpp write_behind.cpp
  DEPENDS fmt::fmt nlohmann_json::nlohmann_json)
# A module of its own, so that a program that writes only text needs neither library.
emmsp_add_module(typed_report
  SOURCES parquet_writer.cpp scratch_file.cpp workbook.cpp
  DEPENDS emmsp_parquet emmsp_report fmt::fmt PkgConfig::xlsxwriter)
