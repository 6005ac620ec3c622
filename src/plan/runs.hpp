// The stretch of time that each row stands for: a step, a run of steps, or a calendar period.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "plan/step_axis.hpp"

namespace emmsp::plan {

/// The first three are in the order of Summary::Statistic.
enum class Statistic { sum, mean, max, min };

inline bool is_extreme(std::optional<Statistic> statistic) {
  return statistic == Statistic::max || statistic == Statistic::min;
}

struct Run {
  /// Places on a StepAxis. They have fractions where a step spans two periods.
  double from = 0;
  double to = 0;
  Stamp start = 0;
  Stamp end = 0;
  bool is_cut_short = false;  ///< The horizon ends before its period does.

  [[nodiscard]] bool is_past() const { return to <= 0; }
};

/// Which rows a forecast has.
struct RowRule {
  int points = 1;                               ///< In a run. 0 means the whole horizon.
  std::optional<calendar::TimeGrid> periods{};  ///< If set, runs are these instead.
  std::optional<Stamp> since{};                 ///< Past runs go back to the one that holds it.
  std::optional<Stamp> until{};                 ///< No period starts at or after it.
  int gap = 0;                                  ///< So many first steps are in no run.
  bool has_one_period = false;                  ///< The period under way is the last.
};

/// In order of time. `steps` are those of the horizon.
std::vector<Run> lay_out(const StepAxis& axis, int steps, const RowRule& rule);

/// Each whole step of [from, to) as a run.
std::vector<Run> step_runs(const StepAxis& axis, std::int64_t from, std::int64_t to);

/// One run over all that are not past. There must be some.
Run whole_of(std::span<const Run> runs);

/// The run `steps` earlier, or with 0 of those a calendar year. It is empty unless all of that lies
/// within the history.
Run earlier_run(const StepAxis& axis, const Run& run, std::int64_t steps);

/// Puts the runs of a table's shared axis on that of one series, which may end earlier or have
/// other closed times. A run in which the series has no step becomes empty.
std::vector<Run> on_own_clock(std::span<const Run> runs, const StepAxis& shared,
                              const StepAxis& own);

/// How many steps a series ends before the shared axis's origin.
std::int64_t steps_behind(const StepAxis& shared, const StepAxis& own);

}  // namespace emmsp::plan
