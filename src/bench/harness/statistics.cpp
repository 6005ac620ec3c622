#include "bench/harness/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace emmsp::bench {
namespace {

std::vector<double> sorted(std::span<const double> samples) {
  std::vector<double> copy(samples.begin(), samples.end());
  std::sort(copy.begin(), copy.end());
  return copy;
}

/// A crowd is a twentieth of the samples within this relative width.
constexpr double crowd_width = 0.02;

struct SampleRange {
  std::size_t first;
  std::size_t last;
};

/// Whether the samples thin out, between two crowds, to under a quarter of a crowd's density.
bool is_valley(const std::vector<double>& samples, std::size_t from, std::size_t to,
               std::size_t crowd) {
  if (to <= from) return false;
  const double widths = std::log(samples[to] / samples[from]) / crowd_width;
  return widths > 1 && static_cast<double>(to - from - 1) < widths * crowd / 4;
}

}  // namespace

double percentile(std::span<const double> samples, double share) {
  const std::vector<double> ascending = sorted(samples);
  const double rank = share * static_cast<double>(ascending.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  const std::size_t above = std::min(below + 1, ascending.size() - 1);
  return std::lerp(ascending[below], ascending[above], rank - static_cast<double>(below));
}

double coefficient_of_variation(std::span<const double> samples) {
  if (samples.size() < 2) return 0;
  const auto count = static_cast<double>(samples.size());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  return std::sqrt(squares / (count - 1)) / mean;
}

std::vector<Bin> histogram(std::span<const double> samples, int bins) {
  const auto [least, greatest] = std::minmax_element(samples.begin(), samples.end());
  if (*least == *greatest) return {{*least, *greatest, static_cast<int>(samples.size())}};
  const double step = std::log(*greatest / *least) / bins;
  std::vector<Bin> counted(bins);
  for (int i = 0; i < bins; ++i) {
    counted[i] = {*least * std::exp(step * i), *least * std::exp(step * (i + 1)), 0};
  }
  for (const double sample : samples) {
    ++counted[std::min(bins - 1, static_cast<int>(std::log(sample / *least) / step))].count;
  }
  return counted;
}

std::vector<TimingCluster> find_groups(std::span<const double> samples) {
  const std::vector<double> ascending = sorted(samples);
  const std::size_t crowd = std::max<std::size_t>(3, ascending.size() / 20);
  std::vector<SampleRange> stretches;
  for (std::size_t first = 0, last = crowd - 1; last < ascending.size(); ++first, ++last) {
    if (ascending[last] > ascending[first] * (1 + crowd_width)) continue;
    if (stretches.empty() || is_valley(ascending, stretches.back().last, first, crowd)) {
      stretches.push_back({first, last});
    }
    stretches.back().last = last;
  }

  std::vector<TimingCluster> groups;
  std::size_t grouped = 0;
  for (const SampleRange& stretch : stretches) {
    const auto members =
        std::span(ascending).subspan(stretch.first, stretch.last - stretch.first + 1);
    groups.push_back({members.front(), percentile(members, 0.5), members.back(),
                      static_cast<int>(members.size())});
    grouped += members.size();
  }
  // Scattered samples crowd together here and there by chance.
  if (4 * grouped < 3 * ascending.size()) groups.clear();
  return groups;
}

}  // namespace emmsp::bench
