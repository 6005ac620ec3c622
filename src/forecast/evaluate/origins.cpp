#include "forecast/evaluate/origins.hpp"

#include <algorithm>
#include <cmath>

#include "core/limits.hpp"
#include "core/wording.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/evaluate/parameters.hpp"
#include "forecast/series/option_checks.hpp"
#include "forecast/series/periods.hpp"

namespace emmsp::forecasting {
namespace {

/// Equally spaced origins, before those that follow a missing value are skipped.
struct Lattice {
  int first = 0;
  int last = 0;
  int stride = 1;

  [[nodiscard]] int count() const { return (last - first) / stride + 1; }
};

/// The origins that the options ask for, from `start` on. The last one is always among them, even
/// if the series is too short there for the model.
Lattice lay_out(PositionRange extent, const ModelSettings& settings, const Origins& origins,
                int start = 0) {
  Lattice lattice;
  lattice.stride = origins.stride != 0 ? origins.stride : settings.horizon();
  lattice.last = extent.end - settings.horizon();
  const bool is_default = !origins.all && origins.count == 0;
  const int earliest = extent.begin + (is_default ? (extent.end - extent.begin + 1) / 2 : 1);
  int steps = std::max(lattice.last - std::max(earliest, start), 0) / lattice.stride;
  if (!origins.all) steps = std::min(steps, (is_default ? default_origins : origins.count) - 1);
  lattice.first = lattice.last - steps * lattice.stride;
  while (lattice.first < lattice.last && !settings.can_fit(lattice.first - extent.begin)) {
    lattice.first += lattice.stride;
  }
  return lattice;
}

/// Detection may read only what precedes the first origin, which in turn depends on the period.
/// So it reads less and less until the two agree.
Periods periods_before_origins(const Input& input, PositionRange extent, const Options& options,
                               const Origins& origins) {
  const auto first_origin = [&](const Periods& periods) {
    return std::max(lay_out(extent, ModelSettings(options, periods, input.horizon), origins).first,
                    0);
  };
  int end = first_origin({});
  if (options.horizon == 0 && input.horizon == 0)
    end = std::min(end, (extent.begin + extent.end + 1) / 2);
  while (true) {
    Periods periods = periods_before(input, end);
    const int first = first_origin(periods);
    if (first >= end || !needs_detection(input)) return periods;
    end = first;
  }
}

bool needs_period(const Input& input, const Options& options) {
  if (options.model == Model::classic) {
    return (options.horizon == 0 && input.horizon == 0) || options.window == 0 || options.step == 0;
  }
  return options.model != Model::naive;
}

/// The shortest history that shows the same period as its first half does, or 0 if there is none in
/// the earlier half of the series. Asking twice keeps a few cycles from passing off a wrong period.
int history_with_period(const Input& input, PositionRange extent) {
  const int longest = std::min((extent.end - extent.begin) / 2, 2 * detection_span);
  Periods earlier;
  for (int n = first_history_for_period; n <= longest; n *= 2) {
    Periods periods = periods_before(input, extent.begin + n);
    if (periods[0] != 0 && periods == earlier) return n;
    earlier = periods;
  }
  return 0;
}

/// The earliest origins come before any period can be detected. If one shows later, this sets
/// `periods` and returns the origin to start from. Otherwise it returns 0.
int wait_for_period(const Input& input, PositionRange extent, const Options& options,
                    const Notes& notes, Periods& periods) {
  const int n = history_with_period(input, extent);
  const int origin = extent.begin + n;
  if (n == 0) return 0;
  const Periods found = periods_before(input, origin);
  if (origin > extent.end - horizon_for(options, found, input.horizon)) return 0;
  periods = found;
  notes.add(Note::Kind::period,
            Message("the origins start after the {} values that show the period of {} "
                    "({} lets them go further back)",
                    n, found[0], notes.option("giving it", "period", std::to_string(found[0]))));
  return origin;
}

void note_unseen_period(const Input& input, PositionRange extent, const Notes& notes) {
  const int period = periods_before(input, extent.end)[0];
  if (period == 0) return;
  notes.add(Note::Kind::period,
            Message("the series has a period of {}, but it does not show before the first "
                    "origin, so the backtest uses none ({} sets it)",
                    period, notes.option("Series::periods", "period", std::to_string(period))));
}

}  // namespace

void validate_origins(const Origins& origins) {
  require_unset_or_within("the number of origins", origins.count, 1, limits::points);
  require_unset_or_within("the stride", origins.stride, 1, limits::points);
}

void plan_backtest(Job& job, const Options& options, const Origins& origins) {
  const Input& input = job.input;
  const Notes notes = job.notes_for(options);
  const PositionRange extent = real_extent(input.values);
  Periods periods = periods_before_origins(input, extent, options, origins);
  const bool waits =
      origins.all && periods[0] == 0 && needs_detection(input) && needs_period(input, options);
  const int start = waits ? wait_for_period(input, extent, options, notes, periods) : 0;
  job.settings = ModelSettings(options, periods, input.horizon);
  job.end = extent.end;

  const Lattice lattice = lay_out(extent, job.settings, origins, start);
  if (lattice.last <= extent.begin) {
    throw MessageError(Error::Kind::data,
                       Message("with {}, the series is too short to backtest a horizon of {}: give "
                               "more values or a shorter {}",
                               count_of(extent.end - extent.begin, "value"), job.settings.horizon(),
                               notes.option("horizon")));
  }
  if (periods[0] == 0 && lattice.first - extent.begin < detection_span) {
    note_unseen_period(input, extent, notes);
  }
  job.past_origins.reserve(lattice.count());
  for (int origin = lattice.first; origin <= lattice.last; origin += lattice.stride) {
    if (std::isfinite(input.values[origin - 1])) job.past_origins.push_back(origin);
  }
  if (job.past_origins.empty()) {
    throw MessageError(Error::Kind::data,
                       Message("every origin follows a missing value: give more {} or another {}",
                               notes.option("origins"), notes.option("stride")));
  }
  if (!origins.all && lattice.count() < origins.count) {
    notes.add(Note::Kind::origins, Message("the series holds only {} of the {} origins",
                                           lattice.count(), origins.count));
  }
  if (const std::size_t skipped = lattice.count() - job.past_origins.size(); skipped > 0) {
    notes.add(Note::Kind::origins,
              Message("skipped {} whose last value is missing", count_of(skipped, "origin")));
  }
  plan_effects(job, options);
}

}  // namespace emmsp::forecasting
