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
  /// Empty for a row that the user's table does not have, such as a Parquet file's header.
  std::function<std::string(std::size_t number)> row = [](std::size_t number) {
    return "row " + std::to_string(number);
  };
  /// Ends the sentence "to tell them apart add ...", about rows that have the same time.
  std::function<Message()> id_advice = [] { return "a column of ids"; };
  std::string row_prefix{};  ///< Comes before the row of an error, such as "column 'ds', ".

  /// "load.csv: line 7: text". The number 0 leaves the row out.
  [[nodiscard]] Message locate(std::size_t row_number, const Message& message) const {
    const std::string place = row_number == 0 ? "" : row(row_number);
    return Message("{}{}", place.empty() ? "" : row_prefix + place + ": ", message).in_file(source);
  }

  [[noreturn]] void refuse(std::size_t row_number, const Message& message) const {
    throw MessageError(Error::Kind::data, locate(row_number, message));
  }
};

}  // namespace emmsp::grid
