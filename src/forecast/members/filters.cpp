#include "forecast/members/filters.hpp"

#include <algorithm>
#include <boost/random/sobol.hpp>
#include <cmath>
#include <limits>

#include "core/computed_once.hpp"
#include "forecast/members/parameters.hpp"

namespace emmsp::forecasting {
namespace {

/// The dimensions of a filter's Sobol point.
enum Draw {
  level_draw,
  first_size_draw,
  slope_draw,
  drift_draw,
  transient_draw,
  first_change_draw,
  damping_draw,
  persistence_draw,
  first_falloff_draw,
  second_size_draw,
  second_change_draw,
  second_falloff_draw,
  patience_draw,
  draws_per_filter
};
using Draws = std::array<double, draws_per_filter>;

/// Turns a uniform draw into a variance.
double drawn(double draw, const Spread& spread) {
  const double place = (draw - 1 + spread.share) / spread.share;
  return place < 0 ? 0 : spread.low * std::pow(spread.high / spread.low, place);
}

Filter::Season season_from(int cycle, double size_draw, double change_draw, double falloff_draw) {
  const double size = drawn(size_draw, season_variances[cycle]);
  return {size, drawn(change_draw, season_change) * std::min(size, 1.0),
          steepest_falloffs[cycle] * falloff_draw};
}

Filter filter_from(const Draws& draws) {
  Filter filter;
  filter.noise = 1 / (1 + drawn(draws[level_draw], level_per_noise));
  filter.level = 1 - filter.noise;
  const double trend_unit = filter.level + noise_in_trend_unit * filter.noise;
  filter.slope = drawn(draws[slope_draw], slope_variance) * trend_unit;
  filter.damping = 1 - drawn(draws[damping_draw], slope_decay);
  filter.drift = drawn(draws[drift_draw], drift_variance) * trend_unit;
  filter.transient = drawn(draws[transient_draw], transient_variance);
  filter.persistence = 1 - drawn(draws[persistence_draw], transient_decay);
  filter.seasons[0] =
      season_from(0, draws[first_size_draw], draws[first_change_draw], draws[first_falloff_draw]);
  filter.seasons[1] = season_from(1, draws[second_size_draw], draws[second_change_draw],
                                  draws[second_falloff_draw]);
  filter.patience = patiences[static_cast<int>(draws[patience_draw] * patiences.size())];

  return filter;
}

/// A slope that changes smoothly and may end, as where a share levels off. Short, noisy series fit
/// one by chance, so it needs more evidence than the others.
void give_smooth_trend(Filter& filter, double draw) {
  filter.noise = 1;
  filter.level = filter.drift = filter.transient = 0;
  filter.slope = drawn(draw, smooth_slope_variance);
  filter.damping = smooth_damping;
  filter.patience = never_jumps;
  filter.prior = smooth_prior;
}

/// A straight line, which on the logarithms is growth or decay at a steady rate.
void give_steady_trend(Filter& filter, double draw) {
  filter.noise = 1;
  filter.slope = filter.transient = 0;
  filter.level = drawn(draw, steady_level_variance);
  filter.drift = steady_drift_variance;
}

std::array<Filter, bank_filters> draw_filters() {
  // Boost skips point 0.
  boost::random::sobol sequence(draws_per_filter);
  sequence.discard(std::uintmax_t{draws_per_filter} * (skipped_sobol_runs * bank_filters - 1));
  std::array<Filter, bank_filters> filters;
  for (Filter& filter : filters) {
    Draws draws;
    for (double& draw : draws)
      draw =
          std::ldexp(static_cast<double>(sequence()), -std::numeric_limits<std::uint64_t>::digits);
    filter = filter_from(draws);
  }

  // These are among the filters that also run on logarithms. Each kind of trend gets an even spread
  // of its variance, without a season and with each size.
  auto filter = filters.end() - log_filters;
  for (const auto give_trend : {give_smooth_trend, give_steady_trend}) {
    for (int i = 0; i < filters_of_special_trend; ++i, ++filter) {
      give_trend(*filter, (i + 0.5) / filters_of_special_trend);
      const double size = i % 2 == 0 ? 0 : special_seasons[i / 2 % 2];
      filter->seasons[0] = {size, size > 0 ? season_change.low : 0, 1};
      const bool has_second = i > 0 && i + 1 < filters_of_special_trend;
      filter->seasons[1] = {has_second ? special_seasons[0] : 0, has_second ? season_change.low : 0,
                            special_second_falloff};
    }
  }
  for (Filter& one : filters) one.awaits_cycle = one.seasons[0].size > least_awaited_season;
  return filters;
}

}  // namespace

const std::array<Filter, bank_filters>& bank_of_filters() { return computed_once<draw_filters>(); }

}  // namespace emmsp::forecasting
