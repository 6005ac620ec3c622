find_package(nlohmann_json REQUIRED)

emmsp_add_module(report
  SOURCES bar_charts.cpp console.cpp destination.cpp line_chart.cpp output.cpp page.cpp plot.cpp rows.cpp scale.cpp
          sketch.cpp table.cpp text.cpp write_behind.cpp
  DEPENDS fmt::fmt nlohmann_json::nlohmann_json)
