// A verb's rows as typed columns, which become NumPy arrays without a copy.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "commands/rows.hpp"
#include "io/frames/column_table.hpp"

namespace emmsp::python {

/// Only the member for the column's type is used.
struct ResultColumn {
  std::vector<double> reals;
  std::vector<std::int64_t> integers;  ///< Also for ids, as the series' numbers.
  std::vector<std::string> texts;
  io::LocalTimes times;
};

struct ColumnSink final : commands::RowSink {
  void write(std::size_t count, std::size_t rows_each, const WriteBlock& write_block) override;

  Threads threads;
  bool has_split_ids = false;  ///< The ids are then text, and not the series' numbers.
  commands::OutputColumns schema;
  std::vector<ResultColumn> columns;
};

}  // namespace emmsp::python
