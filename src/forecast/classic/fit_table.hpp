// The fits that a run of one job's origins needs: their own, and those of their trial origins.
// Origins share fits, and a table that moves on to later origins keeps the ones still needed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "forecast/classic/parameters.hpp"
#include "forecast/classic/spill_file.hpp"
#include "forecast/prepare/job.hpp"

namespace emmsp::forecasting {

/// The trial origins of a forecast from n values, latest first. Gaps make them reach further back.
std::span<const int> list_trials(const Job& job, int n, std::array<int, most_trials>& storage);

/// A place in a table that the model has yet to fill, with its forecast from a job's first n
/// values.
struct PendingFit {
  int job = 0;
  int n = 0;
  double* values = nullptr;
  std::uint8_t* has_forecast = nullptr;  ///< 0 if the model found no window.
};

class FitTable {
 public:
  FitTable(std::span<const Job> jobs, int job, bool has_trials);

  /// Moves on to the next origins, as many as `budget` has bytes for and at least one. Takes their
  /// bytes off the budget, and appends the rows that have yet to be fitted, by ascending n.
  void advance(std::ptrdiff_t& budget, std::vector<PendingFit>& missing);

  [[nodiscard]] int job() const { return index_; }
  [[nodiscard]] bool has_trials() const { return has_trials_; }
  [[nodiscard]] std::size_t begin() const { return begin_; }  ///< An index into Job::origins().
  [[nodiscard]] std::size_t end() const { return end_; }
  [[nodiscard]] bool is_last() const { return end_ == job_->origins().size(); }

  [[nodiscard]] const double* values(int n) const { return &values_[rows_[n - lowest_] * width_]; }
  [[nodiscard]] bool has_forecast(int n) const { return has_forecast_[rows_[n - lowest_]] != 0; }

 private:
  std::size_t mark_needed(std::size_t most_rows);
  void spill(std::span<const int> old_rows, int old_lowest, int earliest);
  [[nodiscard]] int earliest_to_come() const;
  std::span<double> row_values(int row) { return std::span(values_).subspan(row * width_, width_); }
  [[nodiscard]] bool follows_marked(std::size_t origin, int spacing) const;

  const Job* job_;
  int index_;
  bool has_trials_;
  std::size_t width_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  int lowest_ = 0;
  std::vector<int> rows_;  ///< For each n from lowest_, its row or a negative mark.
  std::vector<double> values_;
  std::vector<std::uint8_t> has_forecast_;
  std::unique_ptr<SpillFile> spill_file_;  ///< Made for the first fit that needs it.
};

}  // namespace emmsp::forecasting
