// The file that a batch makes: forecasts or, with --backtest, scores.
#pragma once

#include <string>

#include "commands/plan/plan_rows.hpp"
#include "commands/scores.hpp"
#include "commands/verbs/verbs.hpp"

namespace emmsp::batch {

using commands::Settings;

inline std::string results_name(bool is_backtest) {
  return is_backtest ? "scores.csv" : "forecasts.csv";
}

inline std::vector<std::string> results_columns(const Settings& settings) {
  return names_of(with_split_ids(settings.is_backtest
                                     ? score_columns(settings.options.levels, settings.scores)
                                     : forecast_columns(settings),
                                 settings));
}

}  // namespace emmsp::batch
