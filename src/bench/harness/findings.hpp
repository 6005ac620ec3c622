// What a benchmark found, apart from how it is printed.
#pragma once

#include <concepts>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "bench/harness/measure.hpp"
#include "report/chart.hpp"

namespace emmsp::bench {

/// One cell of a row, under its column's name. NaN and empty text leave the cell empty.
struct NamedCell {
  template <std::integral Integer>
  NamedCell(std::string name, Integer number)
      : column(std::move(name)), value(static_cast<std::int64_t>(number)) {}
  NamedCell(std::string name, double number) : column(std::move(name)), value(number) {}
  NamedCell(std::string name, std::string text) : column(std::move(name)), value(std::move(text)) {}

  std::string column;
  std::variant<std::int64_t, double, std::string> value;
};

using NamedRow = std::vector<NamedCell>;
using Chart = std::variant<report::LineChart, report::BarChart, report::Histogram>;

/// One table. Its columns are those that its rows name, in order of appearance.
struct Section {
  std::string name;  ///< Marks its rows in CSV and JSON, where all sections share one table.
  std::string title;
  std::vector<NamedRow> rows{};
  std::vector<Chart> charts{};

  /// Adds a row: `what` was measured, then runs, median-ms and spread-percent, then `derived`.
  void add(NamedRow what, const Timing& timing, const NamedRow& derived = {});
};

struct Findings {
  std::string question;
  std::deque<Section> sections{};
  std::vector<std::string> verdict{};  ///< Whole sentences, drawn from the measurements.
  std::vector<std::string> notes{};    ///< What was skipped, or is not what its name suggests.

  /// The reference stays valid as more are added.
  Section& add_section(std::string name, std::string title);
};

/// Wording for verdicts, to three significant digits: "2.5", "1.25 ms", "64 KiB".
std::string figure(double value);
std::string duration_text(double seconds);
std::string size_text(double bytes);

/// "3.1 times as fast", "3.1 times as slow", or "about as fast" within a tenth.
std::string speed_text(double seconds, double baseline_seconds);

double round_to_digits(double value, int digits);

}  // namespace emmsp::bench
