// The verbs, each with its columns and rows. Users' scripts rely on both.
#pragma once

#include "commands/runner.hpp"

namespace emmsp::commands {

extern const Verb forecast_verb;
extern const Verb matches_verb;
extern const Verb explain_verb;
extern const Verb backtest_verb;
extern const Verb tune_verb;

// These never start Kokkos.
extern const Verb inspect_verb;
extern const Verb read_verb;   ///< Gives the series on their grids.
extern const Verb years_verb;  ///< Gives the first and last year of each, with its horizon.

}  // namespace emmsp::commands
