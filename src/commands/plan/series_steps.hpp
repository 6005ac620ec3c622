// From the library's forecasts of one series to the estimates that a plan's rows are made of.
#pragma once

#include <span>
#include <vector>

#include "commands/settings.hpp"
#include "plan/estimates.hpp"

namespace emmsp::commands {

/// Whether the library's own summary gives the rows of a series that is not behind the others.
bool library_summarizes(const Settings& settings);

/// The user's options as a plan asks the library: for the steps or for its summary, with the knots
/// among the quantiles, and for means where those are to be added up.
Options plan_options(Options options, const Settings& settings, bool of_summary);

/// The shares of a point that a plan keeps: "calendar", "holidays", and the factors' names.
std::vector<std::string> part_names(const Settings& settings);

/// The library's columns for plan_options(). It refers to them.
class LibraryColumns {
 public:
  LibraryColumns(const PanelForecast& forecasts, const Settings& settings, bool of_summary);
  LibraryColumns(const Prediction& prediction, const Series& series, const Settings& settings,
                 bool of_summary);

  /// Those of the rows [begin, end), for a series with that history. Each has `stride` steps at
  /// most.
  [[nodiscard]] plan::Estimates estimates(std::size_t begin, std::size_t end,
                                          std::span<const double> history,
                                          std::size_t stride = 1) const;

 private:
  void add_quantiles(const std::vector<const double*>& columns);
  void add_part(const std::string& name, std::size_t place, const double* values);

  const Settings& settings_;
  bool of_summary_;
  const double* points_;
  const double* actual_ = nullptr;
  std::vector<const double*> bounds_;  ///< Those that the user asked for.
  std::vector<const double*> knots_;
  std::vector<const double*> parts_;  ///< By part_names(). Null for one that is 0.
};

/// One series from one origin: its past, and its steps in each case, after --multiply. It refers to
/// all that it is made from.
class SeriesSteps {
 public:
  /// `multiplier` is from multiplier_of(). `steps` are those of the horizon.
  SeriesSteps(const Settings& settings, const grid::TimedSeries& source, std::size_t origin,
              std::span<const Factor> factors, std::span<const double> multiplier,
              std::span<const int> periods, int steps);
  SeriesSteps(const SeriesSteps&) = delete;
  SeriesSteps& operator=(const SeriesSteps&) = delete;

  [[nodiscard]] const plan::StepAxis& axis() const { return axis_; }
  [[nodiscard]] std::span<const double> history() const { return history_; }
  [[nodiscard]] std::span<const double> residuals() const;

  /// Replaces the case under way. A step that is partly over starts from what has happened in it.
  void set_steps(plan::Estimates steps, const std::optional<StepCorrelations>& correlations,
                 std::span<const double> multiplier);

  /// In place of steps, for a series that is 0 from now on.
  void end() { has_ended_ = true; }

  [[nodiscard]] plan::Estimates estimates(std::span<const plan::Run> runs,
                                          std::optional<plan::Statistic> statistic) const;

 private:
  const Settings& settings_;
  const grid::TimedSeries& source_;
  plan::StepAxis axis_;
  std::vector<double> products_;
  std::span<const double> history_;
  std::span<const Factor> factors_;
  std::span<const int> periods_;
  int horizon_;
  mutable std::vector<double> residuals_;  ///< Made when they are first needed.
  std::optional<StepCorrelations> correlations_;
  plan::Estimates steps_;
  bool has_ended_ = false;
};

/// The factor of --multiply for a series of `data`, without gaps and through the horizon. Empty
/// without that option.
std::vector<double> multiplier_of(const Series& series, const grid::TimedSeries& source,
                                  const io::Data& data, const Settings& settings);

/// Makes each point the median or the mean, where the options say so and the estimate may not.
void choose_points(plan::Estimates& estimates, const Settings& settings);

}  // namespace emmsp::commands
