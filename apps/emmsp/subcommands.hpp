#pragma once

#include "commands/settings.hpp"
#include "common/program.hpp"

namespace emmsp::app {

void add_forecast(Program& program);
void add_explain(Program& program);
void add_matches(Program& program);
void add_backtest(Program& program);
void add_tune(Program& program);
void add_inspect(Program& program);
void add_batch(Program& program);
void add_info(Program& program);

/// --origins, --stride, --baselines and --scores, which `batch --backtest` takes too.
void add_backtest_options(CLI::App& command, BacktestOptions& backtest,
                          commands::ExtraScores& scores);

}  // namespace emmsp::app
