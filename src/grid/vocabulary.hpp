// How notes and errors name things. A command speaks of a file's lines and its own flags, and a
// library call of rows and arguments.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace emmsp::grid {

/// Spells an option as an argument: freq="D", or just its name if `value` is empty.
std::string as_argument(std::string_view name, std::string_view value);

struct Vocabulary {
  std::string source{};  ///< Starts each error, if it is not empty.
  std::string table_noun = "table";
  std::string row_noun = "row";
  /// Spells one of the options agg, cutoff, fill, freq, id, na, tz and value.
  std::function<std::string(std::string_view name, std::string_view value)> spell = as_argument;
  /// Ends the sentence "to tell them apart add ...", about rows that have the same time.
  std::function<std::string()> id_advice = [] { return "a column of ids"; };

  [[nodiscard]] std::string option(std::string_view name, std::string_view value = {}) const {
    return spell(name, value);
  }

  /// How to add up or count records, for a message about rows that would be averaged.
  [[nodiscard]] std::string records_advice() const;

  /// "row 7"
  [[nodiscard]] std::string row(std::size_t number) const;

  /// Throws a data error such as "load.csv: line 7: text". The number 0 leaves the row out.
  [[noreturn]] void refuse(std::size_t row_number, std::string_view text) const;
};

}  // namespace emmsp::grid
