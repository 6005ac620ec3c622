add_library(emmsp_command_line STATIC
  batch.cpp command.cpp file_commands.cpp info.cpp options.cpp
  config/config.cpp config/file.cpp config/format_1.cpp)
target_link_libraries(emmsp_command_line PRIVATE emmsp_app emmsp_batch emmsp_commands)
target_include_directories(emmsp_command_line PRIVATE .)
# Used as headers only, so that the program needs no further library when it runs.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
target_include_directories(emmsp_command_line SYSTEM PRIVATE ${TOML_INCLUDE_DIR})

add_executable(emmsp main.cpp)
target_link_libraries(emmsp PRIVATE emmsp_command_line emmsp_flags emmsp_runtime_defaults)
