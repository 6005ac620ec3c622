// The reader's entry: a file as people export it goes in, regular series come out.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "calendar/timeline.hpp"

namespace emmsp::io {

/// The input flags as the user typed them. Empty means "detect". A bad one is a usage error.
struct ReadOptions {
  std::vector<std::string> values;  ///< --value: names or 1-based numbers, or just "all".
  std::string time;                 ///< --time: a column, several with commas, or "none".
  std::string id;                   ///< --id: a column, or several with commas.
  std::vector<std::string> exog;    ///< --exog, one column each.
  std::string layout;               ///< --layout: "columns" or "rows".
  std::vector<std::string> na;      ///< --na, one token each.
  std::string date_order;           ///< --date-order: "dmy", "mdy" or "ymd".
  std::string sep;                  ///< --sep: one character, "tab" or "space".
  std::string decimal;              ///< --decimal: "." or ",".
  std::string encoding;             ///< --encoding: any name that iconv knows.
  std::string freq;                 ///< --freq: "15min", "h", "D", "B", "W", "M", ... or "none".
  std::string cutoff;               ///< --cutoff: a time, or a 1-based index without timestamps.
};

struct Series {
  std::string id;  ///< Valid UTF-8: the id, or the value column's name.
  /// On the timeline's grid, with NaN for gaps. The first and the last are real values.
  std::vector<double> values;
  /// One for each of Data::factor_names, indexed like `values`, with NaN where missing. All have
  /// one length, which is at least that of `values` and reaches to the last future row.
  std::vector<std::vector<double>> factors;
  calendar::Timeline timeline;
  std::vector<std::string> notes;  ///< Repairs and warnings, naming neither file nor series.
  /// If not empty, why this series of a many-series file is unusable; it then has no values. The
  /// message names the file and the line.
  std::string error;
};

struct Fact {
  std::string key;
  std::string value;
};

struct Data {
  std::string name;            ///< The path, or "standard input".
  std::vector<Series> series;  ///< In input order.
  std::vector<std::string> factor_names;
  std::vector<std::string> notes;  ///< About the whole file, without its name.
  /// How the file was read: encoding, separator, columns, date format, frequency and repairs.
  /// Periods are left to the caller, which may have to detect them.
  std::vector<Fact> facts;
};

/// Reads a file, or standard input for "-". Throws Error if the file as a whole is unusable, or
/// if it holds one series and that is.
Data read(const std::string& path, const ReadOptions& options = {});

/// The same for a file that is in memory; `name` stands for it in messages.
Data read_bytes(std::string name, std::string bytes, const ReadOptions& options = {});

struct Listing {
  std::string id;
  std::size_t rows = 0;  ///< Its rows, or its cells in the rows layout: a measure of its cost.
};

/// Lists a file's series in input order without keeping their values.
std::vector<Listing> survey(const std::string& path, const ReadOptions& options);

/// Reads only the series at the given ascending positions of survey()'s list. Each comes out as
/// it does from reading the whole file.
Data read(const std::string& path, const ReadOptions& options,
          const std::vector<std::size_t>& chosen);

}  // namespace emmsp::io
