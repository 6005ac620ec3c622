find_package(Iconv REQUIRED)
find_package(ZLIB REQUIRED)

emmsp_add_module(io
  SOURCES bytes.cpp cell.cpp columns.cpp converter.cpp date_order.cpp dialect.cpp facts.cpp header.cpp length.cpp lookalikes.cpp
          message.cpp number.cpp read.cpp records.cpp repairs.cpp row_layout.cpp scan.cpp
          sentinel.cpp series.cpp settings.cpp source.cpp spacing.cpp stray_rows.cpp table.cpp
          text.cpp time_columns.cpp time_of_day.cpp time_reader.cpp time_rules.cpp value_reader.cpp
  DEPENDS emmsp_calendar fmt::fmt Iconv::Iconv ZLIB::ZLIB)
# The entry header hands out timelines.
target_link_libraries(emmsp_io INTERFACE emmsp_calendar)
set_target_properties(emmsp_io PROPERTIES UNITY_BUILD_BATCH_SIZE 32)
