// What the reports share: the title, a bound on their size, and the notes, failures and reading.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "commands/dataset.hpp"
#include "commands/note_tally.hpp"
#include "emmsp/results.hpp"
#include "report/page.hpp"

namespace emmsp::commands::pages {

class SeriesPage : public report::Page {
 public:
  using PerSeries = std::function<void(std::size_t)>;
  using Order = std::span<const std::size_t>;

  /// Rows in a table of the largest series, or of those that need a look.
  static constexpr std::size_t most_listed = 10;
  /// Those of them that get charts.
  static constexpr std::size_t most_charted = 4;

  SeriesPage(std::string_view kind, Model model, const Caption& caption, const Dataset& dataset);

  /// Takes a series' notes and error for the page's end. Returns whether it has a result.
  bool record(std::size_t i, const Outcome& outcome);

  [[nodiscard]] std::size_t failures() const { return failures_; }

  /// Calls `add_charts(i)` under a heading for the first few series that have none yet.
  void chart_first(Order order, const PerSeries& add_charts);

  /// A folded table in which `add_row(i)` lists each series, as far as there is room.
  void list_all(Order order, const std::vector<std::string>& columns, const PerSeries& add_row);

  /// Adds the failures, the notes and the reading, and returns the HTML.
  std::string finish();

 private:
  void add_list(std::vector<std::string> items);

  const Dataset& dataset_;
  std::vector<std::size_t> charted_;
  std::size_t failures_ = 0;
  std::vector<std::string> notes_;  ///< The file's, and those of each series if there are few.
  NoteTally many_notes_;
  std::vector<std::string> first_errors_;
  NoteTally later_errors_;
};

}  // namespace emmsp::commands::pages
