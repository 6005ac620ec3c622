// What the reports share: an overview, a section for each series, and how the file was read.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "commands/dataset.hpp"
#include "emmsp/results.hpp"
#include "report/page.hpp"

namespace emmsp::commands {

class SeriesPage : public report::Page {
 public:
  using PerSeries = std::function<void(std::size_t)>;

  template <class Result>
  SeriesPage(std::string_view kind, std::string_view method, const Caption& caption,
             const Dataset& dataset, std::span<const Result> results)
      : SeriesPage(kind, method, caption, dataset) {
    outcomes_.reserve(results.size());
    for (const Outcome& outcome : results) outcomes_.push_back(&outcome);
  }

  /// With several series, a table in which `add_rows(i)` lists each, as far as there is room.
  void overview(const std::vector<std::string>& columns, const PerSeries& add_rows);

  /// The first few series that did not fail.
  [[nodiscard]] std::vector<std::size_t> charted() const;

  /// Calls `add_charts(i)` for those, adds the notes, failures and reading, and returns the HTML.
  std::string finish(const PerSeries& add_charts);

 private:
  SeriesPage(std::string_view kind, std::string_view method, const Caption& caption,
             const Dataset& dataset);

  [[nodiscard]] bool failed(std::size_t i) const {
    return !dataset_.error(i, *outcomes_[i]).empty();
  }
  void add_list(std::vector<std::string> items);
  void add_reading();

  const Dataset& dataset_;
  std::vector<const Outcome*> outcomes_;
};

}  // namespace emmsp::commands
