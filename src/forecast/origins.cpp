#include "forecast/origins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/limits.hpp"
#include "core/wording.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/options.hpp"
#include "forecast/periods.hpp"

namespace emmsp::forecasting {
namespace {

constexpr int default_origins = 100;

/// Equally spaced origins, before those that follow a missing value are skipped.
struct Lattice {
  int first = 0;
  int last = 0;
  int stride = 1;

  [[nodiscard]] int count() const { return (last - first) / stride + 1; }
};

/// It holds at least the last origin, even if only a stand-in can forecast from there.
Lattice lay_out(Extent extent, const Recipe& recipe, const Origins& origins, int start = 0) {
  Lattice lattice;
  lattice.stride = origins.stride != 0 ? origins.stride : recipe.horizon();
  lattice.last = extent.end - recipe.horizon();
  const bool is_default = !origins.all && origins.count == 0;
  const int earliest = extent.begin + (is_default ? (extent.end - extent.begin + 1) / 2 : 1);
  int steps = std::max(lattice.last - std::max(earliest, start), 0) / lattice.stride;
  if (!origins.all) steps = std::min(steps, (is_default ? default_origins : origins.count) - 1);
  lattice.first = lattice.last - steps * lattice.stride;
  while (lattice.first < lattice.last && !recipe.can_fit(lattice.first - extent.begin)) {
    lattice.first += lattice.stride;
  }
  return lattice;
}

/// Detection may read only what precedes the first origin, which in turn depends on the period.
/// So it reads less and less until the two agree.
std::vector<int> periods_before_origins(const Series& series, Extent extent, const Options& options,
                                        const Origins& origins) {
  const auto first_origin = [&](std::span<const int> periods) {
    return std::max(lay_out(extent, Recipe(options, periods), origins).first, 0);
  };
  int end = first_origin({});
  if (options.horizon == 0) end = std::min(end, (extent.begin + extent.end + 1) / 2);
  while (true) {
    std::vector<int> periods = periods_before(series, end);
    const int first = first_origin(periods);
    if (first >= end || series.periods) return periods;
    end = first;
  }
}

bool needs_period(const Options& options) {
  if (options.model == Model::classic) {
    return options.horizon == 0 || options.window == 0 || options.step == 0;
  }
  return options.model != Model::naive;
}

/// The shortest history that shows the same period as its first half does, or 0 if there is none in
/// the earlier half of the series. Asking twice keeps a few cycles from passing off a wrong period.
int history_with_period(const Series& series, Extent extent) {
  const int longest = std::min((extent.end - extent.begin) / 2, 2 * detection_span);
  std::vector<int> earlier;
  for (int n = 16; n <= longest; n *= 2) {
    std::vector<int> periods = periods_before(series, extent.begin + n);
    if (!periods.empty() && periods == earlier) return n;
    earlier = std::move(periods);
  }
  return 0;
}

/// The very first origins precede any sign of a period. Returns the origin to start from instead,
/// or 0 if no period comes.
int wait_for_period(const Series& series, Extent extent, const Options& options, Outcome& outcome) {
  const int n = history_with_period(series, extent);
  const int origin = extent.begin + n;
  if (n == 0) return 0;
  std::vector<int> periods = periods_before(series, origin);
  if (origin > extent.end - horizon_for(options, periods)) return 0;
  outcome.periods = std::move(periods);
  Notes(series, outcome)
      .add(Note::Kind::period,
           fmt::format("the origins start after the {0} values that show the period of {1} "
                       "(--period {1} lets them go further back)",
                       n, outcome.periods[0]));
  return origin;
}

void note_unseen_period(const Series& series, Extent extent, const Notes& notes) {
  const std::vector<int> periods = periods_before(series, extent.end);
  if (periods.empty()) return;
  notes.add(Note::Kind::period,
            fmt::format("the series has a period of {0}, but it does not show before the first "
                        "origin, so the backtest uses none (--period {0} sets it)",
                        periods[0]));
}

}  // namespace

void validate_origins(const Origins& origins) {
  require_unset_or_within("the number of origins", origins.count, 1, limits::points);
  require_unset_or_within("the stride", origins.stride, 1, limits::points);
}

Job backtest_job(const Series& series, const Options& options, const Origins& origins,
                 Outcome& outcome) {
  const Notes notes(series, outcome);
  const Extent extent = real_extent(series.values);
  outcome.periods = periods_before_origins(series, extent, options, origins);
  const bool waits =
      origins.all && outcome.periods.empty() && !series.periods && needs_period(options);
  const int start = waits ? wait_for_period(series, extent, options, outcome) : 0;
  Job job;
  job.recipe = Recipe(options, outcome.periods);
  outcome.horizon = job.recipe.horizon();

  const Lattice lattice = lay_out(extent, job.recipe, origins, start);
  if (lattice.last <= extent.begin) {
    throw Error(Error::Kind::data,
                fmt::format("with {}, the series is too short to backtest a horizon of {}: give "
                            "more values or a shorter --horizon",
                            count_of(extent.end - extent.begin, "value"), outcome.horizon));
  }
  if (outcome.periods.empty() && lattice.first - extent.begin < detection_span) {
    note_unseen_period(series, extent, notes);
  }
  job.origins.reserve(lattice.count());
  for (int origin = lattice.first; origin <= lattice.last; origin += lattice.stride) {
    if (std::isfinite(series.values[origin - 1])) job.origins.push_back(origin);
  }
  if (job.origins.empty()) {
    throw Error(Error::Kind::data,
                "every origin follows a missing value: give more --origins or another --stride");
  }
  if (!origins.all && lattice.count() < origins.count) {
    notes.add(Note::Kind::origins, fmt::format("the series holds only {} of the {} origins",
                                               lattice.count(), origins.count));
  }
  if (const std::size_t skipped = lattice.count() - job.origins.size(); skipped > 0) {
    notes.add(Note::Kind::origins,
              fmt::format("skipped {} whose last value is missing", count_of(skipped, "origin")));
  }
  job.data = prepare_values(series, job.recipe, options.repair_outliers, notes);
  prepare_factors(series, job.recipe, 0, notes, job.data);
  return job;
}

}  // namespace emmsp::forecasting
