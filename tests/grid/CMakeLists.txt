find_package(Iconv REQUIRED)
find_package(ZLIB REQUIRED)

# The reader is here to show that a file and columns in memory give the same panel.
emmsp_add_tests(grid
  SOURCES local_time_test.cpp make_panel_test.cpp record_ends_test.cpp records_test.cpp
          same_as_file_test.cpp sentinel_test.cpp
  DEPENDS emmsp_grid emmsp_io fmt::fmt Iconv::Iconv ZLIB::ZLIB)
