find_package(nlohmann_json REQUIRED)

emmsp_add_module(report
  SOURCES console.cpp output.cpp rows.cpp table.cpp text.cpp
  DEPENDS fmt::fmt nlohmann_json::nlohmann_json)
