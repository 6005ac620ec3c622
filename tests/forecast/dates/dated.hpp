// Seeded series with times, and special days planted in them. Their dates come from <chrono>, which
// shares no code with the forecaster's calendar.
#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <string>

#include "forecast/samples.hpp"
#include "support/catch.hpp"

namespace samples {

using Day = std::chrono::local_days;
using Date = std::chrono::year_month_day;
using Picks = std::function<bool(Day)>;

inline Day day_of(int year, unsigned month, unsigned day) {
  return Day(Date(std::chrono::year(year), std::chrono::month(month), std::chrono::day(day)));
}

inline Picks every_year(unsigned month, unsigned day) {
  return [=](Day one) { return one == day_of(static_cast<int>(Date(one).year()), month, day); };
}

enum class Steps { daily, hourly, weekly, business_days, shop_hours };

/// Values about 100, with noise of deviation 1 and a cycle. Times past the values are known too.
class Dated {
 public:
  /// `first` must be a Monday for business days. A shop opens from 9 to 15 o'clock.
  Dated(Steps steps, Day first, Day end, unsigned seed) : steps_(steps), first_(first) {
    values = noise(position_of(end), seed);
    const int period = series().periods->empty() ? 1 : series().periods->front();
    for (int t = 0; t < std::ssize(values); ++t) {
      values[t] += 100 + 4 * std::sin(2 * std::numbers::pi * t / period);
    }
  }

  [[nodiscard]] emmsp::Time time_at(std::size_t position) const {
    const auto t = static_cast<int>(position);
    const int hours = steps_ == Steps::daily           ? 24 * t
                      : steps_ == Steps::hourly        ? t
                      : steps_ == Steps::weekly        ? 168 * t
                      : steps_ == Steps::business_days ? 24 * (t / 5 * 7 + t % 5)
                                                       : t / 6 * 24 + 9 + t % 6;
    return first_ + std::chrono::hours(hours);
  }

  /// The first at or after the day's start.
  [[nodiscard]] int position_of(Day day) const {
    int position = 0;
    while (time_at(position) < day) ++position;
    return position;
  }

  /// A week holds the seven days from its own.
  [[nodiscard]] bool holds(std::size_t position, const Picks& picks) const {
    const Day day = std::chrono::floor<std::chrono::days>(time_at(position));
    for (int i = 0; i < (steps_ == Steps::weekly ? 7 : 1); ++i) {
      if (picks(day + std::chrono::days(i))) return true;
    }
    return false;
  }

  Dated& plant(const Picks& picks, double effect) {
    for (std::size_t t = 0; t < values.size(); ++t) values[t] += holds(t, picks) ? effect : 0;
    return *this;
  }

  [[nodiscard]] emmsp::Series series() const {
    emmsp::Series series{.values = values, .periods = Periods{}};
    if (!flag.empty()) series.factors = {{"flag", flag}};
    if (steps_ == Steps::shop_hours) {
      series.periods = {6, 42};
      series.time_at = [this](std::size_t position) { return time_at(position); };
      return series;
    }
    series.start = first_;
    series.frequency = std::array{"D", "h", "W", "B"}.at(static_cast<std::size_t>(steps_));
    if (steps_ == Steps::hourly) series.periods = {24, 168};
    if (steps_ == Steps::daily) series.periods = Periods{7};
    if (steps_ == Steps::business_days) series.periods = Periods{5};
    return series;
  }

  /// The mean forecast of the steps that hold a picked day, or of the rest. There must be some.
  [[nodiscard]] double mean_on(const emmsp::Forecast& forecast, const Picks& picks,
                               bool are_picked = true) const {
    double sum = 0;
    double count = 0;
    for (std::size_t h = 0; h < forecast.values.size(); ++h) {
      if (holds(forecast.origin + h, picks) != are_picked) continue;
      sum += forecast.values[h];
      ++count;
    }
    REQUIRE(count > 0);
    return sum / count;
  }

  Values values;
  Values flag;  ///< A factor, unless it is empty.

 private:
  Steps steps_;
  Day first_;
};

inline std::vector<emmsp::Cause> causes_of(const emmsp::Series& series, emmsp::Cause::Kind kind,
                                           const emmsp::Options& options = {}) {
  emmsp::Explanation explanation = emmsp::explain({&series, 1}, options).front();
  REQUIRE(explanation.error.empty());
  std::erase_if(explanation.causes, [&](const emmsp::Cause& cause) { return cause.kind != kind; });
  return explanation.causes;
}

/// NaN if there is none of that name.
inline double value_of(const std::vector<emmsp::Cause>& causes, const std::string& name) {
  for (const emmsp::Cause& cause : causes) {
    if (cause.name == name) return cause.value;
  }
  return missing;
}

}  // namespace samples
