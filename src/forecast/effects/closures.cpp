#include "forecast/effects/closures.hpp"

#include <algorithm>
#include <cmath>

namespace emmsp::forecasting {
namespace {

using Count = ZeroCounts::Count;

/// A factor, or the holidays, as a state at each position.
struct StateSource {
  int term = 0;
  int states = 0;
  int first_closing = 0;  ///< The states before this one are too usual to be closures.
  std::vector<std::uint8_t> by_position{};
};

std::vector<StateSource> sources_of(const Basis& basis) {
  const Design& design = basis.design;
  const PositionRange range = basis.range;
  std::vector<StateSource> sources;
  for (int f = 0; f < std::ssize(design.factors); ++f) {
    const FactorCoding& coding = design.factors[f];
    if (coding.is_past) continue;
    const bool has_words = coding.kind == FactorCoding::Kind::words;
    StateSource source{first_factor_term + f,
                       has_words ? static_cast<int>(coding.words.size()) + 1 : 2,
                       coding.kind == FactorCoding::Kind::quantity ? 1 : 0};
    for (int t = range.begin; t < range.end; ++t)
      source.by_position.push_back(static_cast<std::uint8_t>(basis.factors[f].state_at(t)));
    sources.push_back(std::move(source));
  }
  if (!design.has_holidays || design.scale.step > calendar::one_day) return sources;
  StateSource any{holidays_term, 2, 1};
  StateSource named{holidays_term, design.holidays.slot_count + 1, 1};
  for (const calendar::Stamp time : basis.times) {
    const int day = DayRange(design.scale, time).first;
    const auto own = basis.calendar.holidays.between(day, day);
    const int slot = own.empty() ? -1 : design.holidays.slots[own.front().name];
    any.by_position.push_back(own.empty() ? 0 : 1);
    named.by_position.push_back(static_cast<std::uint8_t>(std::max(slot + 1, 0)));
  }
  sources.push_back(std::move(any));
  sources.push_back(std::move(named));
  return sources;
}

ZeroCounts count_zeros(const Basis& basis, std::span<const StateSource> sources) {
  const Training& training = basis.training;
  const std::span<const double> values = training.input->values;
  ZeroCounts counts;
  for (const StateSource& source : sources) counts.by_source.emplace_back(source.states);
  for (int t = training.range.begin, last = -1; t < training.range.end; ++t) {
    if (!std::isfinite(values[t])) continue;
    const double zero = values[t] == 0 ? 1 : 0;
    const bool is_fresh =
        training.period == 1 || t < training.period || values[t - training.period] != 0;
    Count point{1, zero, 0, is_fresh ? 1.0 : 0.0, is_fresh ? zero : 0};
    counts.all.add(point);
    const int place = t - basis.range.begin;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const std::vector<std::uint8_t>& states = sources[i].by_position;
      point.runs = last < 0 || states[last] != states[place] ? 1 : 0;
      counts.by_source[i][states[place]].add(point);
    }
    last = place;
  }
  return counts;
}

/// Whether the state's zeros are too many for chance, at the rate of the points outside it. The
/// points of one run share their luck.
bool is_closure(const ZeroCounts& counts, std::size_t source, int state, bool is_holiday) {
  const std::vector<Count>& states = counts.by_source[source];
  const Count& own = states[state];
  if (own.zeros <= closed_zero_share * own.points) return false;
  Count others = is_holiday ? counts.by_source[counts.by_source.size() - 2][0] : counts.all;
  if (!is_holiday) others.add(own, -1);
  const double rate = (others.zeros + 0.5) / (others.points + 1);
  if (rate >= frequent_zero_share) return std::pow(rate, own.runs) < sparse_closure_chance;
  const double fresh_rate = (others.fresh_zeros + 0.5) / (others.fresh_points + 1);
  return std::pow(std::min(rate, fresh_rate), own.runs) <
         (states.size() > 2 ? word_closure_chance : closure_chance);
}

std::vector<bool> idle_times(const Basis& basis) {
  const Training& training = basis.training;
  const int week = training.scale.week;
  if (!training.scale.is_sub_daily() || week == 0) return {};
  const PositionRange range = basis.range;
  std::vector<bool> idle(range.end - range.begin);
  std::vector<int> zeros_in_row(std::min(week, range.end - range.begin));
  bool has_any = false;
  for (int t = range.begin; t < range.end; ++t) {
    int& zeros = zeros_in_row[(t - range.begin) % week];
    const double value = t < training.range.end ? training.input->values[t] : NAN;
    if (std::isfinite(value)) zeros = value == 0 ? zeros + 1 : 0;
    const int weeks_seen = (std::min(t, training.range.end - week) - range.begin) / week + 1;
    idle[t - range.begin] = zeros >= std::clamp(weeks_seen, 1, +weeks_for_idle);
    has_any = has_any || idle[t - range.begin];
  }
  return has_any ? idle : std::vector<bool>();
}

}  // namespace

void Count::add(const Count& other, double sign) {
  points += sign * other.points;
  zeros += sign * other.zeros;
  runs += sign * other.runs;
  fresh_points += sign * other.fresh_points;
  fresh_zeros += sign * other.fresh_zeros;
}

void ZeroCounts::add(const ZeroCounts& other) {
  all.add(other.all);
  by_source.resize(other.by_source.size());
  for (std::size_t i = 0; i < by_source.size(); ++i) {
    by_source[i].resize(other.by_source[i].size());
    for (std::size_t state = 0; state < by_source[i].size(); ++state)
      by_source[i][state].add(other.by_source[i][state]);
  }
}

Closures::Closures(const Basis& basis, const ZeroCounts* pool)
    : begin_(basis.range.begin), idle_(idle_times(basis)) {
  const std::vector<StateSource> sources = sources_of(basis);
  if (sources.empty()) return;
  counts_ = count_zeros(basis, sources);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const StateSource& source = sources[i];
    const bool is_holiday = source.term == holidays_term;
    std::vector<bool> closes(source.states);
    for (int state = source.first_closing; state < source.states; ++state) {
      const Count& own = counts_.by_source[i][state];
      closes[state] = is_closure(counts_, i, state, is_holiday) ||
                      (pool != nullptr && is_closure(*pool, i, state, is_holiday) &&
                       own.zeros >= closed_zero_share * own.points);
    }
    if (std::ranges::find(closes, true) == closes.end()) continue;
    closes_on_holidays_ = closes_on_holidays_ || is_holiday;
    terms_.resize(source.by_position.size(), -1);
    for (std::size_t place = 0; place < terms_.size(); ++place) {
      if (terms_[place] < 0 && closes[source.by_position[place]])
        terms_[place] = static_cast<std::int8_t>(source.term);
    }
  }
}

}  // namespace emmsp::forecasting
