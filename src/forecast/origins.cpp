#include "forecast/origins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/limits.hpp"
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
Lattice lay_out(Extent extent, const Recipe& recipe, const Origins& origins) {
  Lattice lattice;
  lattice.stride = origins.stride != 0 ? origins.stride : recipe.horizon();
  lattice.last = extent.end - recipe.horizon();
  const bool is_default = !origins.all && origins.count == 0;
  const int earliest = extent.begin + (is_default ? (extent.end - extent.begin + 1) / 2 : 1);
  int steps = std::max(lattice.last - earliest, 0) / lattice.stride;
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
  Job job;
  job.recipe = Recipe(options, outcome.periods);
  outcome.horizon = job.recipe.horizon();

  const Lattice lattice = lay_out(extent, job.recipe, origins);
  if (lattice.last <= extent.begin) {
    throw Error(Error::Kind::data,
                fmt::format("with {}, the series is too short to backtest a horizon of {}: give "
                            "more values or a shorter --horizon",
                            counted(extent.end - extent.begin, "value"), outcome.horizon));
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
              fmt::format("skipped {} whose last value is missing", counted(skipped, "origin")));
  }
  job.data = prepare_values(series, job.recipe, options.repair_outliers, notes);
  prepare_factors(series, job.recipe, 0, notes, job.data);
  return job;
}

}  // namespace emmsp::forecasting
