// What the user asked for. options/table.cpp lists the options that fill it in.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "commands/plan_options.hpp"
#include "emmsp/results.hpp"
#include "io/read.hpp"

namespace emmsp::commands {

struct Survey;

/// What a report calls itself and the values. Either may be empty.
struct Caption {
  std::string title{};
  std::string unit{};
};

/// A column that `backtest` adds on request.
struct ExtraScore {
  std::string_view name;
  double Score::*figure;
};
using ExtraScores = std::vector<ExtraScore>;

/// An option's values, as they would be typed after its flag.
using OptionWords = std::vector<std::string>;

struct Settings {
  std::map<std::string_view, OptionWords> given;  ///< Every option that was set, by its name.

  io::ReadOptions read;
  Options options{.name_option = as_flag};
  std::optional<std::vector<int>> periods;            ///< Unset: from the calendar, or detected.
  std::optional<calendar::Frequency> horizon_length;  ///< A --horizon such as 36h.
  std::optional<calendar::Frequency> summary_length;  ///< Likewise for the runs of a summary.
  bool horizon_is_elapsed = false;  ///< It is in hours or less, and not in the local clock's days.
  bool pools = true;                ///< The series of an input learn from each other.
  bool pivots = false;              ///< For forecasts: a column for each time.
  std::vector<std::string> event_files;  ///< Of --holidays, whose codes are in `options`.
  std::string future_file;
  std::shared_ptr<const io::Future> future;  ///< Its rows, once read_side_files() has run.
  /// Frames that stand for side files, under the names that are given in place of their paths.
  std::map<std::string, std::shared_ptr<const io::Future>> frames;
  PlanOptions plan;
  std::shared_ptr<const Survey> survey;  ///< Set before a Dataset is made, if needs_survey().

  BacktestOptions backtest;  ///< `tune` uses its origins too.
  ExtraScores scores;
  std::vector<int> windows;  ///< For `tune`.
  int top = 10;              ///< For `matches`.
  Caption caption;
  bool prefixes_all_ids = false;  ///< For `batch`.
  bool is_backtest = false;

  /// Whether the rows are more than the library's own, so that commands/plan/ makes them.
  [[nodiscard]] bool has_plan() const {
    return plan.totals || options.parts || !plan.scenarios.empty() || !plan.multiply.empty() ||
           !plan.since.empty() || plan.above || plan.below || plan.has_gap() ||
           (plan.statistic && !options.summary);
  }
  [[nodiscard]] bool needs_survey() const { return has_plan() || plan.splits_ids; }
};

}  // namespace emmsp::commands
