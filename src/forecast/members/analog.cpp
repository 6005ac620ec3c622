// The analog members: ridge regressions over the past windows most like the latest one.
#include <algorithm>

#include "forecast/members/member.hpp"

namespace emmsp::forecasting {
namespace {

/// `units` is the window's length in periods, or 0 for the length that the user gave.
template <int units>
Request analog_search(const Job& job, const Target& target) {
  const ModelSettings& settings = job.settings;
  const int n = target.origin;
  const Seasonality seasonality = seasonality_of(job, n);
  const int period = n >= cycles_for_period * seasonality.period ? seasonality.period : 1;

  const int unit = period >= shortest_window_period
                       ? period
                       : std::max({period, target.horizon, shortest_window_unit});
  const int longest = std::clamp(2 * period, longest_usual_window, longest_window);
  const int window =
      units == 0 ? settings.window() : std::min({units * unit, n / history_per_window, longest});
  const int step = settings.step() != 0 ? settings.step() : period;
  const int slots = period > 1 ? seasonality.second_period / period : 0;
  return {target.series, n, target.horizon, window, step, settings.neighbors(), period, slots};
}

/// A member of `auto` wants four candidate windows. One that the user asked for makes do with one.
template <int units>
bool has_candidates(const Job& job, const Target& target) {
  const int n = target.origin;
  const Request request = analog_search<units>(job, target);
  const int nearest_lag = (request.horizon + request.step - 1) / request.step * request.step;
  const int spare = n - request.window - nearest_lag;
  return units == 0 ? spare >= 0
                    : n >= shortest_history && spare >= (fewest_candidates - 1) * request.step;
}

template <int units>
void fit_ridges(Fitter& fitter, std::span<const Target> targets) {
  const auto place_of = [](const Job&, const Target& target) { return target.place; };
  fitter.ensemble_engine().write_ridge_fits(requests_for(fitter, targets, analog_search<units>),
                                            requests_for(fitter, targets, place_of));
}

template <int units>
constexpr Member analog_member(std::string_view name) {
  return {name,
          Model::analog,
          analog_prior,
          has_candidates<units>,
          fit_ridges<units>,
          analog_search<units>};
}

}  // namespace

extern const Member short_member = analog_member<1>("short");
extern const Member long_member = analog_member<units_in_long_window>("long");
extern const Member window_member = analog_member<0>("window");

}  // namespace emmsp::forecasting
