find_package(Iconv REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(uchardet REQUIRED IMPORTED_TARGET GLOBAL uchardet)
find_package(EXPAT REQUIRED)
# Unlike libzip it needs no OpenSSL, which would slow every start of the program.
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET GLOBAL minizip)

emmsp_add_module(io
  SOURCES read.cpp base/factor_roles.cpp base/message.cpp
          text/bytes.cpp text/chunks.cpp text/converter.cpp text/encodings.cpp text/number.cpp
          text/quoted_rows.cpp text/records.cpp text/source.cpp
          text/splitter.cpp text/text.cpp text/text_writer.cpp
          detect/cell.cpp detect/coarse_rows.cpp detect/columns.cpp detect/date_order.cpp detect/dialect.cpp
          detect/direction.cpp detect/header.cpp detect/month_table.cpp detect/row_table.cpp
          detect/suggestions.cpp detect/table.cpp detect/time_columns.cpp detect/time_of_day.cpp
          detect/future_columns.cpp detect/short_dates.cpp detect/spare_columns.cpp
          detect/settings.cpp detect/time_reader.cpp detect/units.cpp
          detect/day_table.cpp detect/factor_columns.cpp detect/totals.cpp detect/word_survey.cpp
          formats/arrow_array.cpp formats/arrow_cells.cpp formats/cell_format.cpp
          formats/input.cpp formats/package.cpp
          formats/parquet_parts.cpp formats/parquet_pass.cpp formats/parquet_table.cpp
          formats/sheet.cpp formats/workbook.cpp
          frames/arrow_column.cpp frames/column_table.cpp
          pivots/across.cpp pivots/axis.cpp pivots/compact.cpp pivots/down.cpp pivots/frame.cpp
          pivots/cells.cpp pivots/header.cpp pivots/label.cpp pivots/pivot.cpp pivots/series_header.cpp
          rows/bad_times.cpp rows/column_digest.cpp rows/column_layout.cpp rows/column_parser.cpp
          rows/column_runs.cpp rows/extra_cells.cpp rows/id_index.cpp rows/length.cpp
          rows/cross_layout.cpp rows/row_digest.cpp rows/row_layout.cpp
          rows/facts.cpp rows/stray_rows.cpp rows/time_rules.cpp rows/value_reader.cpp
          side/events.cpp side/future.cpp
  DEPENDS emmsp_calendar emmsp_grid emmsp_parquet EXPAT::EXPAT fmt::fmt Iconv::Iconv PkgConfig::minizip
          PkgConfig::uchardet ZLIB::ZLIB)
# The entry header hands out a panel.
target_link_libraries(emmsp_io INTERFACE emmsp_grid)
set_target_properties(emmsp_io PROPERTIES UNITY_BUILD_BATCH_SIZE 40)
