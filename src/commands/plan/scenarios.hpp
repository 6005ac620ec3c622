// Series under other coming values of their factors.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "commands/owned_factor.hpp"
#include "commands/runner.hpp"

namespace emmsp::commands {

/// The index of the factor that an option names. Throws a usage error if there is none, or if it is
/// known only in the past.
std::size_t coming_factor(const io::Data& data, const std::string& name, std::string_view option);

/// "base", and then the scenarios' names.
std::vector<std::string> case_names(const Settings& settings);

/// Throws Error if a scenario's file has no row for any series' horizon, and so would change
/// nothing.
void require_scenario_rows(const Dataset& dataset, const Settings& settings);

/// A slice's series in one of those cases. It refers to the slice.
class ScenarioSeries {
 public:
  /// Throws Error if a change does not suit its factor, or a file the input.
  ScenarioSeries(const Slice& slice, const Settings& settings, std::size_t number);

  [[nodiscard]] std::span<const Series> series() const { return series_; }

 private:
  std::span<const Series> series_;
  std::vector<Series> changed_;
  std::deque<OwnedFactor> factors_;
};

/// Adds what a scenario's run says of a series to the base's outcome, unless that has said the
/// same.
void add_outcome(const std::string& scenario, const Outcome& of_scenario, Outcome& outcome);

}  // namespace emmsp::commands
