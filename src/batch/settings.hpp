// What a batch does to each series, and the file that this makes.
#pragma once

#include <string>

#include "commands/columns.hpp"
#include "commands/settings.hpp"

namespace emmsp::batch {

inline std::string results_name(bool is_backtest) {
  return is_backtest ? "scores.csv" : "forecasts.csv";
}

struct Settings : commands::Settings {
  bool prefixes_all_ids = false;
  bool is_backtest = false;  ///< Only then do the next two count.
  BacktestOptions backtest;
  commands::ExtraScores scores;

  [[nodiscard]] commands::Columns columns() const {
    return is_backtest ? commands::score_columns(options.levels, scores)
                       : commands::forecast_columns(options);
  }
};

}  // namespace emmsp::batch
