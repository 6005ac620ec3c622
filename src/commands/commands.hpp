// The commands of the emmsp program, from a file's name to its output. Each returns how many
// series failed, and throws Error if nothing could be done.
#pragma once

#include <cstddef>
#include <string>

#include "commands/settings.hpp"
#include "core/threads.hpp"
#include "report/destination.hpp"

namespace emmsp::commands {

class Dataset;

struct Command {
  std::string input;  ///< A path, or "-".
  Settings settings;
  report::Destination destination;
  Caption caption;
  std::string config;  ///< The path of --config, which no output may replace.
};

struct MatchesCommand : Command {
  int top = 10;
};

struct BacktestCommand : Command {
  BacktestOptions backtest;
  ExtraScores scores;
  std::string predictions;  ///< A path, or empty.
};

struct TuneCommand : Command {
  TuneOptions tune;
};

std::size_t run_forecast(const Command& command);
std::size_t run_matches(const MatchesCommand& command);
std::size_t run_explain(const Command& command);
std::size_t run_backtest(const BacktestCommand& command);
std::size_t run_tune(const TuneCommand& command);

/// Never starts Kokkos.
std::size_t run_inspect(const Command& command);

/// As `inspect` gives them: "24,168", or with several kinds "24 (400 series); none (14 series)".
std::string describe_periods(const Dataset& dataset, const Threads& threads = {});

void run_info(const report::Destination& destination);

}  // namespace emmsp::commands
