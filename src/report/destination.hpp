#pragma once

#include <optional>
#include <string>

#include "report/output.hpp"
#include "report/rows.hpp"

namespace emmsp::report {

/// The format that a file's ending names, if any. Throws a usage error for one that is not written,
/// such as .ods, unless the user has `asked` for a format.
std::optional<Format> format_of_name(const std::string& path, std::optional<Format> asked);

/// Where a command's results go, as the user asked.
struct Destination {
  std::optional<Format> format;
  std::string path;    ///< Empty for standard output.
  std::string report;  ///< The HTML page's path; empty for none.

  /// The format asked for, else that of the name, else a table on a terminal and CSV elsewhere.
  [[nodiscard]] Format any_format_for(const Output& output) const;

  /// The same for a command that writes only text. Any other format is a usage error.
  [[nodiscard]] Format format_for(const Output& output) const;
};

}  // namespace emmsp::report
