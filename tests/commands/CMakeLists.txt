emmsp_add_tests(commands SOURCES hash.cpp note_tally.cpp options.cpp runner.cpp
  DEPENDS emmsp_commands emmsp_io emmsp_device)
