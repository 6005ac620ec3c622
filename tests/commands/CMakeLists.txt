emmsp_add_tests(commands SOURCES settings.cpp time_axis.cpp DEPENDS emmsp_commands emmsp_io)
