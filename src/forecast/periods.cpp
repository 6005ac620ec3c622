// The levels of a random walk correlate at every lag, but its changes at none. So detection looks
// at changes: first from point to point, then between the means of ever longer blocks, which
// brings out a slow cycle under noise.
#include "forecast/periods.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <functional>
#include <numeric>
#include <span>
#include <unsupported/Eigen/FFT>

#include "core/limits.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/options.hpp"
#include "forecast/prepared.hpp"

namespace emmsp::forecasting {
namespace {

constexpr double least_strength = 0.2;

using Values = std::vector<double>;

Values running_sums(const Values& values) {
  Values sums(values.size() + 1);
  std::partial_sum(values.begin(), values.end(), sums.begin() + 1);
  return sums;
}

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
  const auto tail = static_cast<std::ptrdiff_t>(ranked.size() / 20);
  std::nth_element(ranked.begin(), ranked.begin() + tail, ranked.end());
  const double low = ranked[tail];
  std::nth_element(ranked.rbegin(), ranked.rbegin() + tail, ranked.rend(), std::greater());
  const double high = ranked.rbegin()[tail];
  if (low == high) return;
  const double margin = (high - low) / 4;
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
  if (centre(changes) <= 1e-6 * size) return {};
  clip_spikes(changes);
  centre(changes);
  return changes;
}

/// The correlation of the overlapping parts at each lag up to two thirds of the length.
Values autocorrelation(const Values& values) {
  const std::size_t n = values.size();
  Values r(2 * n / 3 + 1);
  Values padded = values;
  padded.resize(std::bit_ceil(n + r.size()));
  std::vector<std::complex<double>> spectrum(padded.size() / 2 + 1);
  thread_local Eigen::FFT<double> fft({}, Eigen::FFT<double>::HalfSpectrum);
  fft.fwd(spectrum.data(), padded.data(), std::ssize(padded));
  for (auto& term : spectrum) term = std::norm(term);
  fft.inv(padded.data(), spectrum.data(), std::ssize(padded));

  Values squares = values;
  for (double& value : squares) value *= value;
  const Values energy = running_sums(squares);
  for (std::size_t lag = 0; lag < r.size(); ++lag) {
    const double norm = std::sqrt(energy[n - lag] * (energy[n] - energy[lag]));
    r[lag] = norm > 1e-9 * energy[n] ? padded[lag] / norm : 0;
  }
  return r;
}

/// How the changes at one block length correlate with themselves.
class Correlogram {
 public:
  Correlogram(Values changes, int block)
      : changes_(std::move(changes)),
        r_(autocorrelation(changes_)),
        sums_(running_sums(r_)),
        block_(block) {
    // Overlapping blocks correlate by construction, so fewer pairs count (Bartlett's formula).
    for (int lag = 1; lag < 2 * block; ++lag) pairs_per_sample_ += 2 * r_[lag] * r_[lag];
  }

  /// How far the correlation stands above that of the lags around, which a bending trend lifts too.
  [[nodiscard]] double strength(int lag) const {
    const int half = lag / 2;
    const int right = std::min(lag + 1 + half, static_cast<int>(r_.size()));
    const double around =
        std::max({0.0, (sums_[lag] - sums_[lag - half]) / half,
                  (sums_[right] - sums_[lag + 1]) / std::max(right - lag - 1, 1)});
    return std::clamp((r_[lag] - around) / std::max(1 - around, 1e-3), 0.0, 0.999);
  }

  /// The strength in standard errors (Fisher's z), or 0 if it is too weak to matter.
  [[nodiscard]] double significance(int lag, double pairs) const {
    const double r = strength(lag);
    if (r < least_strength) return 0;
    return std::atanh(r) * std::sqrt(std::max(pairs / pairs_per_sample_ - 3, 0.0));
  }

  [[nodiscard]] double pairs(int lag) const { return static_cast<double>(changes_.size() - lag); }

  /// Fewer than `pairs` where a turbulent stretch or a few events outweigh the rest.
  [[nodiscard]] double effective_pairs(int lag) const {
    double earlier = 0;
    double later = 0;
    double products = 0;
    for (std::size_t t = lag; t < changes_.size(); ++t) {
      const double a = changes_[t - lag] * changes_[t - lag];
      const double b = changes_[t] * changes_[t];
      earlier += a;
      later += b;
      products += a * b;
    }
    // For normal values, a * b has 1 + 2 r^2 times the product of their means as its mean.
    return std::min(pairs(lag), (1 + 2 * r_[lag] * r_[lag]) * earlier * later / products);
  }

  /// The shortest lag that does nearly as well as `best`: a day rather than a week.
  [[nodiscard]] int fundamental(int best) const {
    const auto rivals_best = [&](int lag) {
      return strength(lag) >= (lag >= 6 && best >= 7 * lag ? 0.6 : 0.75) * strength(best) &&
             comb(lag, std::min(4, longest_lag() / lag)) >= 0.4 * strength(best);
    };
    int lag = 2 * block_;
    while (lag < best && !rivals_best(lag)) ++lag;
    // That is the foot of a peak. A wrong lag's error grows with its multiples, which find the top.
    const int last = std::min(lag + lag / 4, longest_lag());
    const int multiples = std::min(longest_lag() / last, lag > 50 ? 16 : 4);
    int top = lag;
    for (int other = lag + 1; other <= last; ++other) {
      if (comb(other, multiples) > comb(top, multiples)) top = other;
    }
    return whole_cycle(top, best);
  }

 private:
  [[nodiscard]] int longest_lag() const { return static_cast<int>(r_.size()) - 1; }

  /// The mean correlation at the first multiples of a lag.
  [[nodiscard]] double comb(int lag, int multiples) const {
    double sum = 0;
    for (int k = 1; k <= multiples; ++k) sum += r_[k * lag];
    return sum / multiples;
  }

  /// A day with two peaks repeats after half a day, but clearly better after a whole one.
  [[nodiscard]] int whole_cycle(int lag, int best) const {
    for (int whole = 2 * lag; whole <= std::min(4 * lag, best); whole += lag) {
      const double gain = significance(whole, pairs(whole)) - significance(lag, pairs(whole));
      if (gain > 1.5 && strength(whole) > strength(lag) + 0.03) return whole_cycle(whole, best);
    }
    return lag;
  }

  Values changes_;
  Values r_;
  Values sums_;
  int block_;
  double pairs_per_sample_ = 1;
};

/// The most significant lag from `first` to `last`, or 0 if chance could explain it.
int significant_lag(const Correlogram& correlogram, int first, int last, int block) {
  // The more lags are tried, the more the best must stand out.
  const double least = std::sqrt(2 * std::log(200.0 * std::max((last - first) / block, 1)));
  int best = 0;
  double most = least;
  for (int lag = first; lag <= last; ++lag) {
    const double significance = correlogram.significance(lag, correlogram.pairs(lag));
    if (significance <= most) continue;
    most = significance;
    best = lag;
  }
  if (best == 0) return 0;
  return correlogram.significance(best, correlogram.effective_pairs(best)) > least ? best : 0;
}

/// The period, or 0. If `candidate` is not 0, no other is tried.
int detect_period(const Values& values, int candidate) {
  const int n = static_cast<int>(values.size());
  const int longest = 2 * n / 5;
  if (n < 8 || candidate > longest) return 0;
  int last = candidate != 0 ? candidate : longest;
  int period = 0;
  double strength = 0;
  for (int block = 1; (block == 1 ? 2 : 3 * block) <= last && strength < 0.9; block *= 3) {
    Values changes = block_changes(values, block);
    if (changes.empty()) break;
    const Correlogram correlogram(std::move(changes), block);
    const int best = significant_lag(correlogram, std::max(candidate, 2 * block), last, block);
    if (best == 0 || correlogram.strength(best) <= strength) continue;
    if (candidate != 0) return candidate;
    period = correlogram.fundamental(best);
    strength = correlogram.strength(best);
    // Longer blocks may now sharpen this period, but not replace it with a longer one.
    last = std::min(longest, period + period / 4);
  }
  return period <= longest ? period : 0;
}

}  // namespace

std::vector<int> periods_before(const Series& series, int end) {
  if (series.periods) {
    validate_periods(*series.periods);
    return *series.periods == std::vector{1} ? std::vector<int>{} : *series.periods;
  }
  require_unset_or_within("the candidate period", series.candidate_period, 2, limits::horizon);
  const int period =
      detect_period(recent_values(series.values.first(end)), series.candidate_period);
  return period != 0 ? std::vector{period} : std::vector<int>{};
}

}  // namespace emmsp::forecasting

std::vector<int> emmsp::find_periods(const Series& series) {
  const bool has_values = std::any_of(series.values.begin(), series.values.end(),
                                      [](double value) { return std::isfinite(value); });
  return forecasting::periods_before(series,
                                     has_values ? forecasting::real_extent(series.values).end : 0);
}
