#include "plan/extremes.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/error_paths.hpp"
#include "core/knots.hpp"

namespace emmsp::plan {

Distribution highest_of(std::span<const Distribution> steps, const StepCorrelations& correlations) {
  if (steps.size() == 1) return steps.front();
  const auto count = static_cast<int>(steps.size());
  const ErrorPaths paths(correlations.data(), count);
  std::vector<double> peaks(error_paths, -INFINITY);
  for (int path = 0; path < error_paths; ++path) {
    paths.walk(path, count, [&](int step, double error) {
      const Distribution& one = steps[step];
      peaks[path] =
          std::max(peaks[path], one.within(quantile_at_normal(one.knots.data(), 1, error)));
    });
  }
  std::ranges::sort(peaks);
  Distribution peak{0,
                    {},
                    std::ranges::max(steps, {}, &Distribution::lowest).lowest,
                    std::ranges::max(steps, {}, &Distribution::highest).highest};
  for (const double one : peaks) peak.mean += (one - peaks.front()) / error_paths;
  peak.mean += peaks.front();
  for (int knot = 0; knot < knot_count; ++knot)
    peak.knots[knot] = std::midpoint(peaks[paths_below(knot) - 1], peaks[paths_below(knot)]);
  return peak;
}

}  // namespace emmsp::plan
