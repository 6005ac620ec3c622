#include "forecast/dates/flags.hpp"

#include <algorithm>
#include "forecast/dates/parameters.hpp"

namespace emmsp::forecasting {
namespace {

/// Boyer and Moore's vote: the value that over half of the real ones have, if any does.
double commonest(std::span<const double> values) {
  double candidate = 0;
  int lead = 0;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    if (lead == 0) candidate = value;
    lead += value == candidate ? 1 : -1;
  }
  return candidate;
}

std::span<const double> part_of(std::span<const double> values, int begin, int end) {
  values = values.first(std::min<std::size_t>(values.size(), end));
  return values.subspan(std::min<std::size_t>(values.size(), begin));
}

}  // namespace

std::vector<Flag> flags_among(const Input& input, int begin, int end) {
  std::vector<Flag> flags;
  for (std::size_t f = 0; f < input.factor_count(); ++f) {
    const FactorInput factor = input.factor(f);
    const auto known = part_of(factor.values, begin, end);
    Flag flag{factor.name, factor.values, commonest(known)};
    double flagged = 0;
    for (const double value : known) {
      if (!std::isfinite(value) || value == flag.usual) continue;
      ++flagged;
      flag.largest = std::max(flag.largest, std::abs(value - flag.usual));
    }
    const bool is_rare =
        flagged > 0 && flagged <= most_flagged_share * static_cast<double>(known.size());
    if (is_rare && std::isfinite(flag.largest)) flags.push_back(flag);
  }
  return flags;
}

int end_of_latest_flag(const Input& input, int begin, int from, int origin) {
  int latest = from;
  for (std::size_t f = 0; f < input.factor_count(); ++f) {
    // Only the latest values are read, since this is asked for every origin of a backtest.
    const auto values = input.factor(f).values;
    const auto before = part_of(values, std::max(begin, from - flag_sample), from);
    const double usual = commonest(before);
    const auto alike = static_cast<double>(std::count(before.begin(), before.end(), usual));
    if (alike < (1 - most_flagged_share) * static_cast<double>(before.size())) continue;
    for (int t = std::min<int>(origin, static_cast<int>(values.size())) - 1; t > latest; --t) {
      if (values[t] == usual && std::isfinite(values[t - 1]) && values[t - 1] != usual) latest = t;
    }
  }
  return latest;
}

double fit_flag(const Flag& flag, std::span<double> departures, std::span<double> sizes) {
  double products = 0;
  double squares = 0;
  double flagged = 0;
  double events = 0;
  double ordinary_size = 0;
  double ordinary = 0;
  for (int t = 0; t < std::ssize(departures); ++t) {
    if (std::isnan(departures[t])) continue;
    const double height = flag.at(t);
    if (height == 0) {
      ordinary_size += (std::abs(departures[t]) - ordinary_size) / ++ordinary;
      continue;
    }
    products += height * departures[t];
    squares += height * height;
    flagged += 1;
    events += t == 0 || flag.at(t - 1) == 0 ? 1 : 0;
  }
  if (products == 0 || squares == 0) return 0;
  // The points of one event share their luck, so it is the events that count.
  const double estimate = products / squares;
  const double noise = deviation_per_mean_size * ordinary_size;
  const double variance = noise * noise * flagged / (squares * std::max(events, 1.0));
  const double effect =
      estimate * std::max(1 - flag_threshold * variance / (estimate * estimate), 0.0);
  for (int t = 0; t < std::ssize(sizes); ++t) {
    sizes[t] += effect * flag.at(t);
    if (t < std::ssize(departures)) departures[t] -= effect * flag.at(t);
  }
  return effect;
}

}  // namespace emmsp::forecasting
