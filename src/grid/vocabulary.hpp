// How notes and errors name a table and its rows: a file has lines, and a frame has rows.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "core/message.hpp"

namespace emmsp::grid {

/// For a message about rows that would be averaged.
inline constexpr const char* records_advice =
    "if they are records such as sales, add {--agg sum} or {--agg count}";

struct Vocabulary {
  std::string source{};  ///< Starts each error, if it is not empty.
  std::string table_noun = "table";
  std::string row_noun = "row";
  /// Ends the sentence "to tell them apart add ...", about rows that have the same time.
  std::function<Message()> id_advice = [] { return "a column of ids"; };
  std::string row_prefix{};  ///< Comes before the row of an error, such as "column 'ds', ".

  /// "row 7"
  [[nodiscard]] std::string row(std::size_t number) const {
    return row_noun + ' ' + std::to_string(number);
  }

  /// "load.csv: line 7: text". The number 0 leaves the row out.
  [[nodiscard]] Message locate(std::size_t row_number, const Message& message) const {
    const std::string place = row_number == 0 ? "" : row_prefix + row(row_number) + ": ";
    return Message("{}{}", place, message).in_file(source);
  }

  [[noreturn]] void refuse(std::size_t row_number, const Message& message) const {
    throw MessageError(Error::Kind::data, locate(row_number, message));
  }
};

}  // namespace emmsp::grid
