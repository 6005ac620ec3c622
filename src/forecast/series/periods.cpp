// The levels of a random walk correlate at every lag, but its changes at none. So detection looks
// at changes: first from point to point, then between the means of ever longer blocks, which
// brings out a slow cycle under noise.
#include "forecast/series/periods.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>

#include "core/limits.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/series/correlogram.hpp"
#include "forecast/series/option_checks.hpp"
#include "forecast/series/parameters.hpp"
#include "forecast/series/values.hpp"

namespace emmsp::forecasting {
namespace {

using Values = std::vector<double>;

/// The latest values, from the first that is not 0, with gaps held level and the first taken off.
Values recent_values(std::span<const double> all) {
  all = all.subspan(first_nonzero(all));
  all = all.last(std::min<std::size_t>(all.size(), detection_span));
  const double scale = safe_scale(all);
  Values values;
  for (const double value : all) {
    if (std::isfinite(value)) {
      values.push_back(value * scale);
    } else if (!values.empty()) {
      values.push_back(values.back());
    }
  }
  const double first = values.empty() ? 0 : values[0];
  for (double& value : values) value -= first;
  return values;
}

/// Takes off the mean, and returns the mean magnitude of what is left.
double centre(Values& values) {
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / values.size();
  double magnitude = 0;
  for (double& value : values) magnitude += std::abs(value -= mean);
  return magnitude / values.size();
}

/// Keeps values near the middle nine tenths of them, unless those are all equal.
void clip_spikes(Values& values) {
  Values ranked = values;
  const auto tail = static_cast<std::ptrdiff_t>(ranked.size() / changes_per_clipped);
  std::nth_element(ranked.begin(), ranked.begin() + tail, ranked.end());
  const double low = ranked[tail];
  std::nth_element(ranked.rbegin(), ranked.rbegin() + tail, ranked.rend(), std::greater());
  const double high = ranked.rbegin()[tail];
  if (low == high) return;
  const double margin = clipping_margin * (high - low);
  for (double& value : values) value = std::clamp(value, low - margin, high + margin);
}

/// The changes between neighbouring blocks, centred and with spikes clipped. Empty if they are
/// only the rounding errors of a straight line, which can be periodic.
Values block_changes(const Values& values, int block) {
  Values changes(values.size() - 2 * block + 1);
  double change = 0;
  for (int t = 0; t < block; ++t) change += values[t + block] - values[t];
  changes[0] = change;
  for (std::size_t t = 1; t < changes.size(); ++t) {
    const double* old = &values[t - 1];
    changes[t] = change += (old[2 * block] - old[block]) - (old[block] - old[0]);
  }
  const double size = std::abs(changes[0]);
  if (centre(changes) <= rounding_of_line * size) return {};
  clip_spikes(changes);
  centre(changes);
  return changes;
}

/// The period, or 0. If `candidate` is not 0, no other is tried.
int detect_period(const Values& values, int candidate) {
  const int n = static_cast<int>(values.size());
  const int longest = static_cast<int>(n / cycles_for_period);
  if (n < fewest_values_to_detect || candidate > longest) return 0;
  int last = candidate != 0 ? candidate : longest;
  int period = 0;
  double strength = 0;
  for (int block = 1;
       (block == 1 ? 2 : block_growth * block) <= last && strength < conclusive_strength;
       block *= block_growth) {
    Values changes = block_changes(values, block);
    if (changes.empty()) break;
    const Correlogram correlogram(std::move(changes), block);
    const int best = correlogram.significant_lag(std::max(candidate, 2 * block), last);
    if (best == 0 || correlogram.strength(best) <= strength) continue;
    if (candidate != 0) return candidate;
    period = correlogram.fundamental(best);
    strength = correlogram.strength(best);
    // Longer blocks may now sharpen this period, but not replace it with a longer one.
    last = std::min(longest, period + period / lags_per_peak_width);
  }
  return period <= longest ? period : 0;
}

Periods from_list(std::span<const int> list) {
  if (list.empty() || list[0] == 1) return {};
  return {list[0], list.size() > 1 ? list[1] : 0};
}

/// What the frequency says. Series in a row mostly share one, so the last answer is kept.
const calendar::Seasons& seasons_of(calendar::Frequency frequency) {
  thread_local calendar::Frequency known;
  thread_local calendar::Seasons seasons;
  if (frequency == known) return seasons;
  known = frequency;
  seasons = calendar::seasons(frequency);
  // A day of sub-second points is too long to be a period, so one is detected instead.
  if (!seasons.periods.empty() && seasons.periods[0] > limits::horizon) seasons = {};
  return seasons;
}

}  // namespace

std::vector<int> listed(const Periods& periods) {
  return {periods.begin(), std::find(periods.begin(), periods.end(), 0)};
}

bool needs_detection(const Input& input) {
  return !input.periods && seasons_of(input.frequency).source != calendar::Seasons::Source::implied;
}

Periods periods_before(const Input& input, int end) {
  if (input.periods) {
    validate_periods(*input.periods);
    return from_list(*input.periods);
  }
  require_unset_or_within("the candidate period", input.candidate_period, 2, limits::horizon);
  const Periods of_calendar = from_list(seasons_of(input.frequency).periods);
  if (!needs_detection(input)) return of_calendar;
  const int candidate = input.candidate_period != 0 ? input.candidate_period : of_calendar[0];
  return {detect_period(recent_values(input.values.first(end)), candidate), 0};
}

}  // namespace emmsp::forecasting

std::vector<int> emmsp::find_periods(const Series& series) {
  using namespace forecasting;
  const bool has_values = std::any_of(series.values.begin(), series.values.end(),
                                      [](double value) { return std::isfinite(value); });
  return listed(periods_before(Input(series), has_values ? real_extent(series.values).end : 0));
}
