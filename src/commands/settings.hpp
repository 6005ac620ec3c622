// What the user asked for, and the readers of the flags' values. A bad value is a usage error.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emmsp/results.hpp"
#include "io/read.hpp"

namespace emmsp::io {
struct Future;
}

namespace emmsp::commands {

/// How the library's advice names an option: "--period 24".
std::string as_flag(std::string_view option, std::string_view value);

/// How to read and forecast a file.
struct Settings {
  io::ReadOptions read;
  Options options{.name_option = as_flag};
  std::optional<std::vector<int>> periods;            ///< Unset: from the calendar, or detected.
  std::optional<calendar::Frequency> horizon_length;  ///< A --horizon such as 36h.
  std::optional<calendar::Frequency> summary_length;  ///< Likewise for the runs of a summary.
  bool horizon_is_elapsed = false;  ///< It is in hours or less, and not in the local clock's days.
  std::vector<std::string> event_files;  ///< Of --holidays, whose codes are in `options`.
  std::string future_file;
  std::shared_ptr<const io::Future> future;  ///< Its rows, once read_side_files() has run.
};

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

/// Refuses bad settings before any file is read.
void validate(const Settings& settings);

/// A whole number from 1 up.
int parse_count(std::string_view flag, std::string_view text);

/// A number of points, or a length of time such as 36h.
void parse_horizon(std::string_view text, Settings& settings);

/// Numbers, or "none". Periods may also be "auto".
std::optional<std::vector<int>> parse_periods(const std::vector<std::string>& words);
std::vector<double> parse_levels(const std::vector<std::string>& words);

std::vector<double> parse_quantiles(const std::vector<std::string>& words);
ExtraScores parse_scores(const std::vector<std::string>& words);

/// "none", or a statistic with or without a step: "sum", "max:24", "max:1d".
void parse_summary(std::string_view text, Settings& settings);

/// "sum", "mean" or "max".
std::string_view statistic_name(Summary::Statistic statistic);

/// "none" or a number.
std::optional<double> parse_ceiling(std::string_view text);

/// "auto", "none" or a number.
std::optional<double> parse_floor(std::string_view text);

/// Each word is a length, FIRST:LAST or FIRST:LAST:STEP.
std::vector<int> parse_windows(const std::vector<std::string>& words);

/// A count, or "all".
void parse_origins(std::string_view text, Origins& origins);

}  // namespace emmsp::commands
