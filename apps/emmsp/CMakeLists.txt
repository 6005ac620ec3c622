add_executable(emmsp
  batch.cpp file_commands.cpp info.cpp main.cpp options.cpp
  config/config.cpp config/file.cpp config/format_1.cpp)
target_link_libraries(emmsp PRIVATE emmsp_app emmsp_batch emmsp_commands)
target_include_directories(emmsp PRIVATE .)
# Used as headers only, so that the program needs no further library when it runs.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
target_include_directories(emmsp SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
