// The options that turn forecasts into a plan: scenarios, totals, calendar periods and chances.
#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "calendar/frequency.hpp"
#include "plan/runs.hpp"

namespace emmsp::io {
struct Future;
}

namespace emmsp::commands {

/// A file of values by id and time.
struct SideTable {
  std::string path{};
  std::shared_ptr<const io::Future> rows{};  ///< Once read_side_files() has run.
};

/// Such as price*0.8, or else a file of coming values.
struct ScenarioChange {
  std::string column{};
  char operation = 0;  ///< One of = * + and -, or 0 for a file.
  std::string value{};
  SideTable file{};
};

struct Scenario {
  std::string name;
  std::vector<ScenarioChange> changes{};  ///< In the order in which they apply.
};

/// What --above or --below takes a chance against: a number, or else a file.
struct Threshold {
  double number = NAN;
  SideTable file{};
};

struct PlanOptions {
  std::vector<Scenario> scenarios;
  bool totals = false;
  bool splits_ids = false;
  std::string multiply;
  std::string since;  ///< As typed, like the next, since only a series says what a number means.
  std::string until;
  /// Of --summarize. Options::summary is set too where the library can make those rows.
  std::optional<plan::Statistic> statistic;
  int summary_points = 0;
  std::string period;  ///< Such as "month" or "W-FRI".
  int year_start = 0;  ///< From 1, or 0 if it was not given.
  std::optional<Threshold> above;
  std::optional<Threshold> below;
  int gap = 0;
  std::optional<calendar::Frequency> gap_length;

  [[nodiscard]] bool has_gap() const { return gap > 0 || gap_length; }
};

}  // namespace emmsp::commands
