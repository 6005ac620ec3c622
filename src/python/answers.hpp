// The package's calls, each with its command's columns or page. None of this touches Python, so it
// runs without the GIL.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "python/call.hpp"
#include "python/table.hpp"

namespace emmsp::python {

struct Answer {
  Table table;       ///< Its first column holds indices into `ids`, if it is `unique_id`.
  std::string page;  ///< In place of the table, for a report.
  std::vector<std::string> ids;
  std::vector<std::string> notes;
  std::string failures;
};

/// `verb` is a command's name, "predictions" for a backtest's, "read" for the series on their
/// grids, "years" for those that they touch, or "forecast report", "backtest report" or "tune
/// report".
Answer answer(std::string_view verb, const Flags& flags, const Inputs& inputs, Watch& watch);

}  // namespace emmsp::python
