#include "forecast/members/filters.hpp"

#include <algorithm>
#include <boost/random/sobol.hpp>
#include <cmath>

namespace emmsp::forecasting {
namespace {

constexpr int draws_per_filter = 13;
using Draws = std::array<double, draws_per_filter>;

/// Turns a uniform draw into a number between two limits, even in its logarithm. With probability
/// 1 - `chance` it gives 0, so that some filters go without that part.
double between(double draw, double low, double high, double chance = 1) {
  const double share = (draw - 1 + chance) / chance;
  return share < 0 ? 0 : low * std::pow(high / low, share);
}

Filter::Season season_from(double size_draw, double change_draw, double falloff, double chance) {
  const double size = between(size_draw, 0.1, 100, chance);
  return {size, between(change_draw, 0.02, 0.5) * std::min(size, 1.0), falloff};
}

/// The noise and the level's changes add up to a variance of 1.
Filter filter_from(const Draws& draws) {
  Filter filter;
  filter.noise = 1 / (1 + between(draws[0], 1e-3, 30));
  filter.level = 1 - filter.noise;
  const double trend_unit = filter.level + 0.05 * filter.noise;
  filter.slope = between(draws[2], 1e-3, 0.5, 0.5) * trend_unit;
  filter.damping = 1 - between(draws[6], 0.04, 0.3);
  filter.drift = between(draws[3], 1e-3, 30, 0.7) * trend_unit;
  filter.transient = between(draws[4], 0.05, 20, 0.5);
  filter.persistence = 1 - between(draws[7], 0.02, 0.7);
  filter.seasons[0] = season_from(draws[1], draws[5], 2.5 * draws[8], 0.85);
  filter.seasons[1] = season_from(draws[9], draws[10], 3.5 * draws[11], 0.6);
  constexpr float never = 1e9;
  constexpr std::array<float, 6> patiences{2, 3, 3, 5, never, never};
  filter.patience = patiences[static_cast<int>(draws[12] * patiences.size())];
  return filter;
}

std::array<Filter, bank_filters> draw_filters() {
  // Each aligned run of 64 points is evenly spread, and this is the fourth. Boost skips point 0.
  boost::random::sobol sequence(draws_per_filter);
  sequence.discard(std::uintmax_t{draws_per_filter} * (3 * bank_filters - 1));
  std::array<Filter, bank_filters> filters;
  for (Filter& filter : filters) {
    Draws draws;
    for (double& draw : draws) draw = std::ldexp(static_cast<double>(sequence()), -64);
    filter = filter_from(draws);
  }
  return filters;
}

}  // namespace

const std::array<Filter, bank_filters>& bank_of_filters() {
  static const std::array<Filter, bank_filters> filters = draw_filters();
  return filters;
}

}  // namespace emmsp::forecasting
