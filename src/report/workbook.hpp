// Writes a table as an .xlsx workbook that can be sent on as it is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/scratch_file.hpp"
#include "report/typed_table.hpp"

namespace emmsp::report {

/// Throws a usage error, naming the output, if a sheet cannot hold a header and these rows.
void require_sheet_room(const std::string& name, std::size_t rows, std::size_t columns);

struct Workbook {
  std::string title;  ///< The first sheet's name. The second has the notes.
  const TypedTable& table;
  /// For each column, the time that its name stands for, if any.
  std::vector<std::optional<std::int64_t>> header_times{};
  std::span<const std::string> notes{};
};

void write_workbook(const Workbook& workbook, const ScratchFile& file);

}  // namespace emmsp::report
