// The numbers of backtests and of tuning.
// Each says whether it comes from theory, from a limit, or from a score on the benchmark.
#pragma once

namespace emmsp::forecasting {

/// Limit: enough origins to rank the models, and few enough to take about a second.
inline constexpr int default_origins = 100;
/// Limit: the shortest history in which a period is sought. It doubles until one shows.
inline constexpr int first_history_for_period = 16;
/// Limit: errors over time are kept in this many parts, which is as many as a chart can show.
inline constexpr int most_error_stretches = 200;
/// Limit: the window lengths that tuning tries by default, and at most.
inline constexpr int default_windows = 30;
inline constexpr int most_windows = 100'000;
/// Theory: tuning holds out the latest one in this many origins, to check its choice.
inline constexpr int origins_per_held_out = 3;

}  // namespace emmsp::forecasting
