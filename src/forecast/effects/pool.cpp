#include "forecast/effects/pool.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <map>
#include <mutex>
#include <queue>
#include <string>
#include <tuple>

#include "emmsp/emmsp.hpp"
#include "forecast/effects/pool_fit.hpp"
#include "forecast/effects/schedule.hpp"
#include "forecast/series/parameters.hpp"

namespace emmsp::forecasting {
namespace {

constexpr std::int64_t end_of_time = std::numeric_limits<std::int64_t>::max();

/// A stamp, or without times the number of the step.
std::int64_t time_of(const Input& input, int position) {
  return input.has_times() ? input.time_at(position) : input.first_step + position;
}

/// How many of a series' positions lie at or before a time.
int positions_until(const Input& input, std::int64_t time) {
  int low = 0;
  for (int high = static_cast<int>(input.values.size()); low < high;) {
    const int middle = low + (high - low) / 2;
    if (time_of(input, middle) <= time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// The position after the last real value before `end`.
int end_of_values(const Input& input, int end) {
  while (end > 0 && !std::isfinite(input.values[end - 1])) --end;
  return end;
}

}  // namespace

/// Equal for series that may teach each other.
struct StratumKey {
  explicit StratumKey(const Input& input)
      : unit(input.frequency.unit), count(input.frequency.count), has_times(input.has_times()) {
    for (std::size_t f = 0; f < input.factor_count(); ++f) {
      factors.emplace_back(input.factor(f).name, input.factor(f).is_past);
    }
    if (unit == calendar::Frequency::Unit::none) count = TimeScale(input).step;
  }

  bool operator<(const StratumKey& other) const {
    return std::tie(unit, count, has_times, factors) <
           std::tie(other.unit, other.count, other.has_times, other.factors);
  }

  calendar::Frequency::Unit unit;
  std::int64_t count;
  bool has_times;
  std::vector<std::pair<std::string, bool>> factors;
};

struct PoolCandidate {
  std::int64_t first_time;
  std::uint64_t hash;
  std::size_t index;
};

namespace {

/// At any time, a stratum's members are those with the least hashes among the series that have
/// begun. So a series that begins later cannot change an earlier fit. This keeps each series that
/// is a member at some time.
std::map<StratumKey, std::vector<PoolCandidate>> sample_by_stratum(std::span<const Series> series) {
  std::map<StratumKey, std::vector<PoolCandidate>> strata;
  for (std::size_t i = 0; i < series.size(); ++i) {
    try {
      const Input input(series[i]);
      strata[StratumKey(input)].push_back({time_of(input, 0), input.id_hash, i});
    } catch (const Error&) {
      // A bad series teaches nothing, and fails when it is itself forecast.
      continue;
    }
  }
  for (auto& [key, candidates] : strata) {
    std::ranges::stable_sort(candidates, {}, [](const PoolCandidate& one) {
      return std::pair(one.first_time, one.hash);
    });
    std::priority_queue<std::uint64_t> members;
    std::erase_if(candidates, [&](const PoolCandidate& candidate) {
      if (members.size() == pool_members && candidate.hash >= members.top()) return true;
      members.push(candidate.hash);
      if (members.size() > pool_members) members.pop();
      return false;
    });
  }
  return strata;
}

}  // namespace

class Stratum {
 public:
  Stratum(std::span<const Series> series, std::span<const PoolCandidate> candidates) {
    for (const PoolCandidate& candidate : candidates) {
      PooledSeries& member = sample_.emplace_back();
      member.series = series[candidate.index];
      member.series.pool = nullptr;
      member.input = Input(member.series);
      member.first_time = candidate.first_time;
    }
    scale_ = TimeScale(sample_.front().input);
    for (const PooledSeries* member : members_at(end_of_time)) {
      const Input& input = member->input;
      if (const int end = end_of_values(input, static_cast<int>(input.values.size())); end > 0)
        last_time_ = std::max(last_time_, time_of(input, end - 1));
    }
  }

  [[nodiscard]] std::int64_t last_time() const { return last_time_; }

  [[nodiscard]] bool can_teach(bool has_holidays) const {
    if (sample_.size() < 2) return false;
    if (sample_.front().input.factor_count() > 0 || (has_holidays && scale_.takes_holidays()))
      return true;
    return std::ssize(sample_) >= fewest_members_for_cycle && scale_.steps_in_year() >= 2;
  }

  /// The last time that is learnt from when `known` is the last that is known.
  [[nodiscard]] std::int64_t cut_time(std::int64_t known) const {
    const std::scoped_lock lock(mutex_);
    const auto [place, is_new] = cut_times_.try_emplace(known);
    if (is_new) place->second = find_cut_time(known);
    return place->second;
  }

  /// Two threads may learn the same fit at once, with the same result. That is better than a lock
  /// that is held while Kokkos is waited for.
  [[nodiscard]] std::shared_ptr<const PoolFit> fit_at(std::int64_t time,
                                                      Regressions& regressions) const {
    const std::pair key(time, regressions.calendar().key);
    if (const std::scoped_lock lock(mutex_); fits_.contains(key)) return fits_.at(key);
    std::shared_ptr<const PoolFit> fit =
        PoolFit::learn(trainings_at(time, regressions.calendar()), regressions);
    const std::scoped_lock lock(mutex_);
    // Slices of a backtest ask for the same times in turn, so the first that fit are the ones to
    // keep.
    const std::size_t bytes = fit ? fit->bytes() : 0;
    if (kept_bytes_ + bytes <= kept_fit_bytes && fits_.emplace(key, fit).second)
      kept_bytes_ += bytes;
    return fit;
  }

 private:
  struct PooledSeries {
    Series series;
    Input input;  ///< It refers to `series`.
    std::int64_t first_time = 0;
    /// For each factor, the times of its first changes. They are found when first needed.
    mutable std::vector<std::vector<std::int64_t>> changes;
  };

  /// By ascending hash.
  [[nodiscard]] std::vector<const PooledSeries*> members_at(std::int64_t time) const {
    std::vector<const PooledSeries*> members;
    for (const PooledSeries& member : sample_) {
      if (member.first_time <= time) members.push_back(&member);
    }
    std::ranges::stable_sort(members, {},
                             [](const PooledSeries* one) { return one->input.id_hash; });
    members.resize(std::min(members.size(), scale_.is_sub_daily() ? core_members : pool_members));
    return members;
  }

  [[nodiscard]] std::int64_t find_cut_time(std::int64_t known) const {
    const std::int64_t first = sample_.front().first_time;
    const std::int64_t step = sample_.front().input.has_times() ? scale_.step : 1;
    if (known < first || step == 0) return known;
    const std::int64_t steps = (known - first) / step + 1;
    if (steps < 2 * std::int64_t{history_per_wait}) return known;
    const std::int64_t week = scale_.has_times() ? calendar::one_week / step : 0;
    const std::int64_t waiting = steps_waiting(steps, week > 0 ? week : days_in_week,
                                               sample_.front().input.factor_count() > 0);
    const std::int64_t cut = first + (steps - waiting - 1) * step;
    return has_first_change(cut, known) ? known : cut;
  }

  /// Whether one of a factor's first changes among all the members lies within these times.
  [[nodiscard]] bool has_first_change(std::int64_t from, std::int64_t to) const {
    const std::size_t factors = sample_.front().input.factor_count();
    if (factors == 0) return false;
    std::vector<std::vector<std::int64_t>> changes(factors);
    for (const PooledSeries* member : members_at(to)) {
      const Input& input = member->input;
      for (std::size_t f = member->changes.size(); f < factors; ++f) {
        std::vector<std::int64_t>& times = member->changes.emplace_back();
        for (const int t :
             first_changes(input.factor(f), {0, static_cast<int>(input.values.size())}))
          times.push_back(time_of(input, t));
      }
      for (std::size_t f = 0; f < factors; ++f)
        changes[f].insert(changes[f].end(), member->changes[f].begin(), member->changes[f].end());
    }
    return std::ranges::any_of(changes, [&](std::vector<std::int64_t>& times) {
      std::ranges::sort(times);
      times.erase(std::unique(times.begin(), times.end()), times.end());
      times.resize(std::min(times.size(), first_factor_changes));
      return std::ranges::any_of(times, [&](auto time) { return time >= from && time <= to; });
    });
  }

  [[nodiscard]] std::vector<Training> trainings_at(std::int64_t time,
                                                   const Calendar& calendar) const {
    std::vector<Training> trainings;
    for (const PooledSeries* member : members_at(time)) {
      const Input& input = member->input;
      const PositionRange history =
          history_before(input, end_of_values(input, positions_until(input, time)));
      if (history.end - history.begin <= fewest_used_rows || is_meter(input, history)) continue;
      const bool has_period = input.periods && !input.periods->empty();
      trainings.emplace_back(input, history, has_period ? input.periods->front() : 1, calendar);
    }
    return trainings;
  }

  std::deque<PooledSeries> sample_;  ///< By first time. A deque never moves them.
  TimeScale scale_;
  std::int64_t last_time_ = std::numeric_limits<std::int64_t>::min();
  mutable std::mutex mutex_;
  mutable std::map<std::int64_t, std::int64_t> cut_times_;
  mutable std::map<std::pair<std::int64_t, std::string>, std::shared_ptr<const PoolFit>> fits_;
  mutable std::size_t kept_bytes_ = 0;
};

std::shared_ptr<const PoolFit> PoolCut::fit(Regressions& regressions) const {
  return stratum != nullptr ? stratum->fit_at(time, regressions) : nullptr;
}

}  // namespace emmsp::forecasting

namespace emmsp {

struct Pool::Strata {
  std::map<forecasting::StratumKey, forecasting::Stratum> by_key;
};

Pool::Pool(std::span<const Series> series) {
  const auto strata = std::make_shared<Strata>();
  for (const auto& [key, candidates] : forecasting::sample_by_stratum(series)) {
    if (candidates.size() > 1) strata->by_key.try_emplace(key, series, candidates);
  }
  strata_ = strata;
}

std::shared_ptr<const Pool> Pool::for_past_origins() const {
  const auto copy = std::make_shared<Pool>(*this);
  copy->serves_past_origins_ = true;
  return copy;
}

const forecasting::Stratum* Pool::stratum_of(const forecasting::Input& input,
                                             bool has_holidays) const {
  const auto found = strata_->by_key.find(forecasting::StratumKey(input));
  const bool serves = found != strata_->by_key.end() && found->second.can_teach(has_holidays);
  return serves ? &found->second : nullptr;
}

forecasting::PoolCut Pool::cut_at(const forecasting::Stratum& stratum,
                                  const forecasting::Input& input, int origin, bool is_past) const {
  const std::int64_t own = forecasting::time_of(input, origin - 1);
  const bool ends_with_own = is_past || serves_past_origins_;
  return {&stratum, stratum.cut_time(ends_with_own ? own : std::max(own, stratum.last_time()))};
}

std::vector<std::size_t> pool_sample(std::span<const Series> series) {
  std::vector<std::size_t> sample;
  for (const auto& [key, candidates] : forecasting::sample_by_stratum(series)) {
    for (const forecasting::PoolCandidate& candidate : candidates) {
      if (candidates.size() > 1) sample.push_back(candidate.index);
    }
  }
  std::ranges::sort(sample);
  return sample;
}

std::shared_ptr<const Pool> learn_pool(std::span<const Series> series) {
  return std::make_shared<const Pool>(series);
}

}  // namespace emmsp
