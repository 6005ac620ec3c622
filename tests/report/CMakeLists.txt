find_package(nlohmann_json REQUIRED)

emmsp_add_tests(report
  SOURCES charts.cpp console.cpp output.cpp rows.cpp table.cpp
  DEPENDS emmsp_report nlohmann_json::nlohmann_json)
