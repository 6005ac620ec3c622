// The reader's entry: a file as people export it goes in, regular series come out.
//
// text/ turns its bytes into records of cells, detect/ works out from a sample what the columns
// hold, and rows/ parses every row into typed columns. The grid module makes series of those.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/threads.hpp"
#include "grid/timed_panel.hpp"

namespace emmsp::io {

/// The input flags as the user typed them. Empty means "detect". A bad one is a usage error.
struct ReadOptions {
  std::vector<std::string> values;  ///< --value: names or 1-based numbers, or just "all".
  std::string time;                 ///< --time: a column, several with commas, or "none".
  std::string id;                   ///< --id: a column, or several with commas.
  std::vector<std::string> exog;    ///< --exog, one column each.
  std::string layout;               ///< --layout: "columns", "rows" or "months".
  std::vector<std::string> na;      ///< --na, one token each.
  std::string date_order;           ///< --date-order: "dmy", "mdy" or "ymd".
  std::string sep;                  ///< --sep: one character, "tab" or "space".
  std::string decimal;              ///< --decimal: "." or ",".
  std::string encoding;             ///< --encoding: any name that iconv knows.
  std::string freq;                 ///< --freq: "15min", "h", "D", "B", "W", "M", ... or "none".
  std::string cutoff;               ///< --cutoff: a time, or a 1-based index without timestamps.
  std::string agg;                  ///< --agg: "mean", "sum", "count", "min", "max" or "last".
  std::string fill;                 ///< --fill: "past" or "zero".
  std::string closed;               ///< --closed: "auto" or "none".
  std::string tz;                   ///< --tz: a zone's name, such as "Europe/Berlin".
  /// The columns of numbers in --future. Without --exog, those that this file has too are factors.
  std::vector<std::string> future_columns;
  bool keeps_uncut = false;          ///< With a cutoff, fill in Data::uncut.
  bool keeps_earlier_grids = false;  ///< As in grid::Options.

  /// `--na none` asks that values such as -999 be taken as they are.
  [[nodiscard]] bool keeps_sentinels() const { return std::ranges::count(na, "none") > 0; }
};

/// How a file is read. The result does not depend on it.
struct Effort {
  Threads threads{};
  /// Hears the share that has been parsed, from 0 to 1, from one of the threads at a time. A pipe
  /// has no known size, and gives none.
  std::function<void(double share)> progress{};
};

struct Fact {
  std::string key;
  std::string value;
};

/// A file's series, in input order.
struct Data : grid::TimedPanel {
  std::string name;  ///< The path, or "standard input".
  /// How the file was read: encoding, separator, columns, date format and frequency.
  /// Periods are left to the caller, which may have to detect them.
  std::vector<Fact> facts;
  std::vector<std::string> id_columns;  ///< Their names.
  /// Each series' cells in those columns, if there is a --future to match them with.
  std::vector<std::vector<std::string>> id_cells;
  /// The series as they are without the cutoff, for a report to show what came of a forecast.
  std::shared_ptr<const grid::TimedPanel> uncut{};
  std::string time_column{};  ///< Its name, by which --future's is chosen.
};

/// Reads a file, or standard input for "-". Throws Error if the file as a whole is unusable, or
/// if it holds one series and that is.
Data read(const std::string& path, const ReadOptions& options = {}, const Effort& effort = {});

/// The same for a file that is in memory; `name` stands for it in messages.
Data read_bytes(std::string name, std::string bytes, const ReadOptions& options = {},
                const Effort& effort = {});

struct Listing {
  std::string id;
  std::size_t rows = 0;    ///< Its rows, or its cells in the rows layout: a measure of its cost.
  bool has_own_id = true;  ///< False if its id is only the name of its column.
};

/// Lists a file's series in input order without keeping their values.
std::vector<Listing> survey(const std::string& path, const ReadOptions& options,
                            const Effort& effort = {});

/// Reads only the series at the given ascending positions of survey()'s list. Each comes out as
/// it does from reading the whole file.
Data read_chosen(const std::string& path, const ReadOptions& options,
                 const std::vector<std::size_t>& chosen, const Effort& effort = {});

}  // namespace emmsp::io
