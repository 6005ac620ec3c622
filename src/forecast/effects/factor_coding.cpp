#include "forecast/effects/factor_coding.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "forecast/effects/parameters.hpp"
#include "forecast/series/factors.hpp"
#include "forecast/series/parameters.hpp"

namespace emmsp::forecasting {
namespace {

template <class T>
T quantile_of(std::vector<T>& values, double share) {
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

/// One series' quantity as distances from its median, over its training.
struct Distances {
  Distances(std::span<const double> filled, bool takes_logarithm) : is_log(takes_logarithm) {
    std::vector<double> real;
    real.reserve(filled.size());
    for (const double value : filled) {
      if (!std::isnan(value) && (!is_log || value > 0)) real.push_back(value);
    }
    if (real.empty()) return;
    median = quantile_of(real, 0.5);
    const auto [least, most] = std::ranges::minmax(real);
    if (most - least <= rounding_of_factor * std::abs(median)) return;
    lowest = of(least);
    highest = of(most);
    const double largest = std::max(-lowest, highest);
    for (const double value : real) spread += std::pow(of(value) / largest, 2);
    spread = largest * std::sqrt(spread / static_cast<double>(real.size()));
  }

  /// 0 where the value or the median is not known. Halves cannot overflow.
  [[nodiscard]] double of(double value) const {
    if (std::isnan(value) || std::isnan(median)) return 0;
    if (!is_log) return value / 2 - median / 2;
    return value > 0 ? std::log(value) - std::log(median) : -std::numeric_limits<double>::max();
  }

  /// A pool's series share a unit, so that one more degree is the same in each. But spending, say,
  /// differs with a series' size, as only a long history can show.
  [[nodiscard]] double unit_within(const FactorCoding& coding, const Training& training) const {
    if (coding.spread == 0 || (spread > 0 && !is_log && training.has_seen_year())) {
      return coding.spread == 0 ? spread
                                : std::clamp(coding.spread, spread / most_spread_ratio,
                                             spread * most_spread_ratio);
    }
    return coding.spread;
  }

  bool is_log;
  double median = std::numeric_limits<double>::quiet_NaN();
  double lowest = 0;
  double highest = 0;
  double spread = 0;
};

std::vector<double> history_of_factor(const Training& training, std::size_t factor,
                                      Factor::Fill fill) {
  return filled_factor(training.input->factor(factor), fill, training.range, training.range.end);
}

void list_words(std::span<const Training> trainings, std::size_t factor, FactorCoding& coding) {
  std::map<std::string, std::size_t> counts;
  for (const Training& training : trainings) {
    std::map<double, std::size_t> own;
    for (const double value : history_of_factor(training, factor, coding.fill)) {
      if (!std::isnan(value)) ++own[value];
    }
    for (const auto& [value, count] : own)
      counts[word_key(training.input->factor(factor), value)] += count;
  }
  std::vector<std::pair<std::string, std::size_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& word) { return word.second; });
  ranked.resize(std::min<std::size_t>(ranked.size(), most_words + 1));
  for (auto& [word, count] : ranked) coding.words.push_back(std::move(word));
}

/// Tells a flag from a quantity, and whether the quantity is always positive.
void find_kind(std::span<const Training> trainings, std::size_t factor, FactorCoding& coding) {
  double on = 0;
  double off = 0;
  bool is_flag = true;
  bool is_positive = true;
  for (const Training& training : trainings) {
    for (const double value : history_of_factor(training, factor, coding.fill)) {
      if (std::isnan(value)) continue;
      is_positive = is_positive && value > 0;
      if (value != 0 && on == 0) coding.on_value = value;
      is_flag = is_flag && (value == 0 || value == coding.on_value);
      (value != 0 ? on : off) += 1;
    }
  }
  if (is_flag && on > 0 && off > 0) coding.kind = FactorCoding::Kind::flag;
  coding.is_usually_on = on > usual_flag_share * (on + off);
  // Prices act by their ratios. Sub-daily factors are mostly weather, which does not. A past factor
  // has no bends that could undo a logarithm.
  coding.takes_logarithm =
      is_positive && on > 0 && !coding.is_past && !trainings.front().scale.is_sub_daily();
}

void measure_quantity(std::span<const Training> trainings, std::size_t factor,
                      FactorCoding& coding) {
  std::vector<Distances> all;
  std::vector<double> spreads;
  std::vector<std::vector<double>> samples;
  for (const Training& training : trainings) {
    const std::vector<double> filled = history_of_factor(training, factor, coding.fill);
    const Distances& own = all.emplace_back(filled, coding.takes_logarithm);
    samples.emplace_back();
    if (own.spread == 0) continue;
    spreads.push_back(own.spread);
    // An odd stride that is no multiple of 3 or 7 meets every hour and weekday.
    std::size_t stride = filled.size() * trainings.size() / values_for_knots + 1;
    while (stride % 2 == 0 || stride % 3 == 0 || stride % days_in_week == 0) ++stride;
    for (std::size_t i = 0; i < filled.size(); i += stride)
      samples.back().push_back(own.of(filled[i]));
  }
  if (spreads.empty()) return;
  coding.spread = quantile_of(spreads, 0.5);
  std::vector<float> sample;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const double unit = all[i].unit_within(coding, trainings[i]);
    for (const double distance : samples[i])
      sample.push_back(static_cast<float>(std::clamp(distance / unit, -farthest, farthest)));
  }
  coding.lowest = quantile_of(sample, pool_range_tail);
  coding.highest = quantile_of(sample, 1 - pool_range_tail);
  for (const double share : knot_shares) {
    const float knot = quantile_of(sample, share);
    if (coding.knots.empty() || knot > coding.knots.back()) coding.knots.push_back(knot);
  }
}

/// The plausible part of a value's excess over bounds that lie `width` apart.
double plausible_by_width(double excess, double width) {
  if (std::abs(excess) > absurd_widths * width) return 0;
  return std::clamp(excess, -plausible_widths * width, plausible_widths * width);
}

/// The same for a logarithm. `nearer` is the excess that is left within `plausible_ratio`.
double plausible_by_ratio(double excess, double nearer, double width) {
  const double most = most_plausible_widths * width;
  return excess > 0 ? std::clamp(nearer, 0.0, most) : std::clamp(nearer, -most, 0.0);
}

}  // namespace

FactorCoding::FactorCoding(std::span<const Training> trainings, std::size_t factor) {
  GapSurvey gaps;
  for (const Training& training : trainings) gaps.see(*training.input, factor, training.range);
  fill = gaps.fill();
  const FactorInput first = trainings.front().input->factor(factor);
  is_past = first.is_past;
  if (first.has_words()) {
    kind = Kind::words;
    list_words(trainings, factor, *this);
    return;
  }
  find_kind(trainings, factor, *this);
  if (kind == Kind::quantity) measure_quantity(trainings, factor, *this);
}

CodedFactor::CodedFactor(const FactorCoding& coding, const Training& training, std::size_t factor,
                         PositionRange range, int known_end)
    : kind_(coding.kind), begin_(range.begin), values_(range.end - range.begin) {
  const FactorInput input = training.input->factor(factor);
  const std::vector<double> filled =
      filled_factor(input, coding.fill, range, coding.is_past ? training.range.end : known_end);
  if (kind_ == FactorCoding::Kind::words) code_words(coding, input, filled);
  if (kind_ == FactorCoding::Kind::quantity) code_quantity(coding, training, filled);
  if (kind_ == FactorCoding::Kind::flag) code_flag(coding, training, filled);
  if (coding.is_past) continue_past(training);
}

void CodedFactor::code_words(const FactorCoding& coding, const FactorInput& factor,
                             std::span<const double> filled) {
  std::map<double, float> places;
  for (std::size_t i = 0; i < filled.size(); ++i) {
    if (std::isnan(filled[i])) continue;
    const auto [known, is_new] = places.try_emplace(filled[i]);
    if (is_new) {
      known->second = static_cast<float>(
          std::ranges::find(coding.words, word_key(factor, filled[i])) - coding.words.begin());
    }
    // A word cannot be continued, but how often it is unusual can.
    values_[i] = coding.is_past ? std::min(known->second, 1.0F) : known->second;
  }
}

double CodedFactor::hold(int index, double value) {
  const double held = std::clamp<double>(value, bounds_.first, bounds_.second);
  values_[index] = static_cast<float>(held);
  // The bounds have been rounded, and a value that set one must not pass it.
  return static_cast<float>(value) == values_[index] ? 0 : value - held;
}

void CodedFactor::code_flag(const FactorCoding& coding, const Training& training,
                            std::span<const double> filled) {
  bounds_ = {-range_margin, 1 + range_margin};
  for (int i = 0; i < std::ssize(filled); ++i) {
    if (std::isnan(filled[i])) continue;
    const double on = std::clamp(filled[i] / coding.on_value, -farthest, farthest);
    const double excess = hold(i, coding.is_usually_on ? 1 - on : on);
    if (excess == 0 || begin_ + i < training.range.end) continue;
    // A discount that has been 0 or 10 may well be 20, but a switch cannot be on twice.
    const double plausible =
        coding.on_value == 1 ? 0 : plausible_by_width(excess, bounds_.second - bounds_.first);
    far_values_.push_back({begin_ + i, static_cast<float>(excess), static_cast<float>(plausible)});
  }
}

void CodedFactor::code_quantity(const FactorCoding& coding, const Training& training,
                                std::span<const double> filled) {
  const PositionRange range = training.range;
  const Distances own(filled.subspan(range.begin - begin_, range.end - range.begin),
                      coding.takes_logarithm);
  const double unit = own.unit_within(coding, training);
  const auto coded = [&](double distance) {
    return unit > 0 ? std::clamp(distance / unit, -farthest, farthest) : 0;
  };
  const double margin = range_margin * (coded(own.highest) - coded(own.lowest));
  bounds_ = {std::min(static_cast<float>(coded(own.lowest) - margin), coding.lowest),
             std::max(static_cast<float>(coded(own.highest) + margin), coding.highest)};
  const double width = bounds_.second - bounds_.first;
  for (int i = 0; i < std::ssize(filled); ++i) {
    const double distance = own.of(filled[i]);
    const double excess = hold(i, coded(distance));
    if (excess == 0 || begin_ + i < range.end) continue;
    const double reach = std::log(plausible_ratio);
    const double nearer = coded(std::clamp(distance, own.lowest - reach, own.highest + reach));
    const double plausible = own.is_log ? plausible_by_ratio(excess, nearer - values_[i], width)
                                        : plausible_by_width(excess, width);
    far_values_.push_back({begin_ + i, static_cast<float>(excess), static_cast<float>(plausible)});
  }
  const double zero = coded(own.of(0));
  const bool reaches_zero = !own.is_log && own.spread > 0 && zero >= coded(own.lowest);
  coded_zero_ = reaches_zero ? static_cast<float>(zero) : std::numeric_limits<float>::quiet_NaN();
}

void CodedFactor::continue_past(const Training& training) {
  const int end = training.range.end;
  const int period = training.period;
  const auto reach =
      static_cast<int>(cycles_for_past_factor * (period > 1 ? period : training.memory()));
  const int first = std::max(end - reach, training.range.begin);
  std::vector<double> means(period);
  for (int t = first; t < end; ++t) {
    const int earlier = (t - first) / period;
    means[t % period] += (at(t) - means[t % period]) / (earlier + 1);
  }
  const auto anomaly = [&](int t) { return at(t) - means[t % period]; };
  double products = 0;
  double squares = 0;
  for (int t = first; t < end; ++t) {
    products += t > first ? anomaly(t) * anomaly(t - 1) : 0;
    squares += anomaly(t) * anomaly(t);
  }
  const double persistence = products > 0 ? products / squares : 0;
  continuation_ = {persistence, (1 - persistence * persistence) * squares / (end - first)};
  double left = anomaly(end - 1);
  for (int t = end; t - begin_ < std::ssize(values_); ++t)
    values_[t - begin_] = static_cast<float>(means[t % period] + (left *= persistence));
  far_values_.clear();
}

int CodedFactor::state_at(int position) const {
  const float value = at(position);
  if (kind_ == FactorCoding::Kind::words) return static_cast<int>(value);
  return (kind_ == FactorCoding::Kind::flag ? 2 * value > 1 : value == coded_zero_) ? 1 : 0;
}

}  // namespace emmsp::forecasting
