// What a caller tells the reader, and the facts that it gets back.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "core/threads.hpp"

namespace emmsp::io {

/// The input flags as the user typed them. Empty means "detect". A bad one is a usage error.
struct ReadOptions {
  std::vector<std::string> values;     ///< --value: names or 1-based numbers, or just "all".
  std::string time;                    ///< --time: a column, several with commas, or "none".
  std::string id;                      ///< --id: a column, or several with commas.
  std::vector<std::string> exog;       ///< --exog, one column each.
  std::string layout;                  ///< --layout: "columns", "rows", "months" or "days".
  std::vector<std::string> na;         ///< --na, one token each.
  std::string date_order;              ///< --date-order: "dmy", "mdy" or "ymd".
  std::string sep;                     ///< --sep: one character, "tab" or "space".
  std::string decimal;                 ///< --decimal: "." or ",".
  std::string encoding;                ///< --encoding: any name that iconv knows.
  std::string freq;                    ///< --freq: "15min", "h", "D", "B", "W", "M", ... or "none".
  std::string cutoff;                  ///< --cutoff: a time, or a 1-based index without timestamps.
  std::string agg;                     ///< --agg: "mean", "sum", "count", "min", "max" or "last".
  std::string fill;                    ///< --fill: "past" or "zero".
  std::string closed;                  ///< --closed: "auto" or "none".
  std::string tz;                      ///< --tz: a zone's name, such as "Europe/Berlin".
  std::string sheet;                   ///< --sheet: its name, in a workbook.
  std::vector<std::string> past_exog;  ///< --past-exog, as --exog.
  std::vector<std::string> categorical;  ///< --categorical, likewise.
  std::vector<std::string> exog_fill;    ///< --exog-fill, such as "price:last,promo:zero".
  /// The columns of numbers and of words in --future. Without --exog, those that this file has too
  /// are factors.
  std::vector<std::string> future_columns;
  std::vector<std::string> future_word_columns;
  bool keeps_id_cells = false;       ///< Fill in Data::id_cells.
  bool keeps_uncut = false;          ///< With a cutoff, fill in Data::uncut.
  bool keeps_earlier_grids = false;  ///< As in grid::GridOptions.

  [[nodiscard]] bool takes_all_values() const { return values.size() == 1 && values[0] == "all"; }

  /// `--na none` asks that values such as -999 be taken as they are.
  [[nodiscard]] bool keeps_sentinels() const { return std::ranges::count(na, "none") > 0; }
};

/// What a table beside the input holds: the coming values of factors, or a budget.
enum class SideFile { none, factors, budget };

/// How a file is read. The result does not depend on it.
struct ReadResources {
  Threads threads{};
  /// Hears the share that has been parsed, from 0 to 1, from one of the threads at a time. A pipe
  /// has no known size, and gives none.
  std::function<void(double share)> progress{};
};

struct Fact {
  std::string key;
  std::string value;
};

}  // namespace emmsp::io
