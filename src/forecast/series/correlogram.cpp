#include "forecast/series/correlogram.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numeric>
#include <unsupported/Eigen/FFT>
#include <utility>
#include "forecast/series/parameters.hpp"

namespace emmsp::forecasting {
namespace {

using Values = std::vector<double>;

Values running_sums(const Values& values) {
  Values sums(values.size() + 1);
  std::partial_sum(values.begin(), values.end(), sums.begin() + 1);
  return sums;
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
    r[lag] = norm > least_overlap_energy * energy[n] ? padded[lag] / norm : 0;
  }
  return r;
}

}  // namespace

Correlogram::Correlogram(Values changes, int block)
    : changes_(std::move(changes)),
      r_(autocorrelation(changes_)),
      sums_(running_sums(r_)),
      block_(block) {
  // Overlapping blocks correlate by construction, so fewer pairs count (Bartlett's formula).
  for (int lag = 1; lag < 2 * block; ++lag) pairs_per_sample_ += 2 * r_[lag] * r_[lag];
}

double Correlogram::strength(int lag) const {
  const int half = lag / 2;
  const int right = std::min(lag + 1 + half, static_cast<int>(r_.size()));
  const double around = std::max({0.0, (sums_[lag] - sums_[lag - half]) / half,
                                  (sums_[right] - sums_[lag + 1]) / std::max(right - lag - 1, 1)});
  return std::clamp((r_[lag] - around) / std::max(1 - around, least_headroom), 0.0,
                    greatest_strength);
}

/// The strength in standard errors (Fisher's z), or 0 if it is too weak to matter.
double Correlogram::significance(int lag, double pairs) const {
  const double r = strength(lag);
  if (r < least_strength) return 0;
  return std::atanh(r) * std::sqrt(std::max(pairs / pairs_per_sample_ - fisher_lost_pairs, 0.0));
}

/// Fewer than `pairs` where a turbulent stretch or a few events outweigh the rest.
double Correlogram::effective_pairs(int lag) const {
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

int Correlogram::fundamental(int best) const {
  const auto rivals_best = [&](int lag) {
    const bool is_like_day = lag >= shortest_daily_lag && best >= days_in_week * lag;
    return strength(lag) >= (is_like_day ? daily_rival_share : rival_share) * strength(best) &&
           comb(lag, std::min(compared_multiples, longest_lag() / lag)) >=
               multiples_share * strength(best);
  };
  int lag = 2 * block_;
  while (lag < best && !rivals_best(lag)) ++lag;
  // That is the foot of a peak. A wrong lag's error grows with its multiples, which find the top.
  const int last = std::min(lag + lag / lags_per_peak_width, longest_lag());
  const int multiples = std::min(
      longest_lag() / last, lag > long_lag ? compared_multiples_of_long_lag : compared_multiples);
  int top = lag;
  for (int other = lag + 1; other <= last; ++other) {
    if (comb(other, multiples) > comb(top, multiples)) top = other;
  }
  return whole_cycle(top, best);
}

/// The mean correlation at the first multiples of a lag.
double Correlogram::comb(int lag, int multiples) const {
  double sum = 0;
  for (int k = 1; k <= multiples; ++k) sum += r_[k * lag];
  return sum / multiples;
}

/// A day with two peaks repeats after half a day, but clearly better after a whole one.
int Correlogram::whole_cycle(int lag, int best) const {
  for (int whole = 2 * lag; whole <= std::min(compared_multiples * lag, best); whole += lag) {
    const double gain = significance(whole, pairs(whole)) - significance(lag, pairs(whole));
    if (gain > whole_cycle_significance && strength(whole) > strength(lag) + whole_cycle_strength)
      return whole_cycle(whole, best);
  }
  return lag;
}

int Correlogram::significant_lag(int first, int last) const {
  // The more lags are tried, the more the best must stand out.
  const double least =
      std::sqrt(2 * std::log(series_per_false_period * std::max((last - first) / block_, 1)));
  int best = 0;
  double most = least;
  for (int lag = first; lag <= last; ++lag) {
    const double z = significance(lag, pairs(lag));
    if (z <= most) continue;
    most = z;
    best = lag;
  }
  if (best == 0) return 0;
  return significance(best, effective_pairs(best)) > least ? best : 0;
}

}  // namespace emmsp::forecasting
