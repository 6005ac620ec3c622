emmsp_add_tests(commands SOURCES note_tally.cpp settings.cpp DEPENDS emmsp_commands emmsp_io)
