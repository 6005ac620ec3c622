#pragma once

#include <optional>
#include <string>

#include "report/output.hpp"
#include "report/rows.hpp"

namespace emmsp::report {

/// Where a command's results go, as the user asked.
struct Destination {
  std::optional<Format> format;
  std::string path;    ///< Empty for standard output.
  std::string report;  ///< The HTML page's path; empty for none.

  /// The format asked for, or else a table on a terminal and CSV elsewhere.
  [[nodiscard]] Format format_for(const Output& output) const {
    return format.value_or(output.is_terminal() ? Format::table : Format::csv);
  }
};

}  // namespace emmsp::report
