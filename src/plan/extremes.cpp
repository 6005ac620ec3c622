#include "plan/extremes.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <random>
#include <vector>

#include "plan/parameters.hpp"

namespace emmsp::plan {
namespace {

/// The same draws serve every call, so a result depends on its arguments alone.
const std::vector<double>& normal_draws() {
  static const std::vector<double> draws = [] {
    constexpr std::size_t prime_count = 65'537;
    std::mt19937 bits(1);
    const auto uniform = [&] { return (static_cast<double>(bits()) + 0.5) * 0x1p-32; };
    std::vector<double> all(prime_count);
    for (double& draw : all) {
      const double radius = std::sqrt(-2 * std::log(uniform()));
      draw = radius * std::cos(2 * std::numbers::pi * uniform());
    }
    return all;
  }();
  return draws;
}

/// The quantile at which a normal distribution has the given one.
double value_at(const Distribution& step, double normal) {
  int low = 0;
  for (int knot = 1; knot < knot_count - 1; ++knot)
    low += normal > knot_normal_deviate(knot) ? 1 : 0;
  const double share = (normal - knot_normal_deviate(low)) /
                       (knot_normal_deviate(low + 1) - knot_normal_deviate(low));
  const double value = step.knots[low] + share * (step.knots[low + 1] - step.knots[low]);
  return std::max(step.lowest, std::min(value, step.highest));
}

}  // namespace

Distribution highest_of(std::span<const Distribution> steps, double of_neighbors, double shared) {
  if (steps.size() == 1) return steps.front();
  const double carried = std::max((of_neighbors - shared) / (1 - shared), 0.0);
  const double fresh = std::sqrt(1 - carried * carried), own_size = std::sqrt(1 - shared);
  const std::vector<double>& draws = normal_draws();
  std::vector<double> peaks(extreme_paths, -INFINITY);
  std::size_t next = 0;
  // Each path has a mirror image, which steadies the median.
  for (std::size_t path = 0; path < peaks.size(); path += 2) {
    const auto draw = [&] { return draws[next++ % draws.size()]; };
    const double common = std::sqrt(shared) * draw();
    double own = draw();
    for (const Distribution& step : steps) {
      own = carried * own + fresh * draw();
      peaks[path] = std::max(peaks[path], value_at(step, common + own_size * own));
      peaks[path + 1] = std::max(peaks[path + 1], value_at(step, -common - own_size * own));
    }
  }
  std::ranges::sort(peaks);
  Distribution peak{0,
                    {},
                    std::ranges::max(steps, {}, &Distribution::lowest).lowest,
                    std::ranges::max(steps, {}, &Distribution::highest).highest};
  for (const double one : peaks) peak.mean += (one - peaks.front()) / extreme_paths;
  peak.mean += peaks.front();
  for (int knot = 0; knot < knot_count; ++knot) {
    const auto rank = static_cast<std::size_t>(std::lround(knot_probability(knot) * extreme_paths));
    peak.knots[knot] = std::midpoint(peaks[rank - 1], peaks[rank]);
  }
  return peak;
}

}  // namespace emmsp::plan
