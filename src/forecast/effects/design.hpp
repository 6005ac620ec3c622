// The regressors of a pool or of a lone series: which there are, and which share a prior variance.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "forecast/dates/calendar.hpp"
#include "forecast/effects/factor_coding.hpp"
#include "forecast/effects/holiday_coding.hpp"
#include "forecast/effects/parameters.hpp"

namespace emmsp::forecasting {

/// A term is a run of regressors with one cause. Factor f's is `first_factor_term + f`. The trend
/// only keeps the others from explaining it, and is never taken out. The days are a month's working
/// days, and the feasts of a pool.
enum Term { trend_term, cycle_term, days_term, holidays_term, first_factor_term };

/// Neighbouring regressors that share a prior variance.
struct RegressorGroup {
  enum class Kind {
    main,    ///< Its effects may well be large.
    detail,  ///< They refine a main one.
    drift,   ///< They are a main one's steps in time.
    /// Like the first two, but with heavy tails: one word may matter far more than the others.
    words,
    word_details,
  };

  Kind kind = Kind::main;
  int first = 0;
  int count = 0;
};

/// A month's working days, its busiest shopping days, and its length.
inline constexpr int working_day_counts = 3;
/// The days about the year's end, and then those about Easter.
inline constexpr int feast_count = year_end_days + easter_days;

/// All that the regressors are made of, at one position of one series.
struct StepState {
  struct OfFactor {
    /// This step's value, and then the earlier ones'.
    std::array<float, past_factor_lags + 1> values{};
    float next = 0;
    float smoothed = 0;
    std::array<float, smoothing_days.size()> smoothed_days{};
  };

  float trend = 0;
  std::array<float, drift_ages.size()> drifts{};  ///< They are 0 from the training's end on.
  /// Waves are pairs of a cosine and a sine, by ascending harmonic.
  std::array<float, 2 * 32> year{};
  int week = 0;  ///< Among the design's weeks.
  std::array<float, 2 * month_harmonics> month{};
  std::array<float, 2 * 4> hour{};
  /// What an effect may vary with, each with a mean of 0: the weekday, or the hour and the weekend.
  std::array<float, 7> phases{};
  std::array<float, working_day_counts> working_days{};
  std::array<float, feast_count> feasts{};
  HolidayStep holidays;
  std::vector<OfFactor> factors;
};

class Design {
 public:
  /// The trainings have one step, and factors of the same names.
  Design(std::span<const Training> trainings, const Calendar& calendar);

  [[nodiscard]] int size() const { return term_ends_.back(); }
  [[nodiscard]] int terms() const { return static_cast<int>(term_ends_.size()); }
  [[nodiscard]] int first_of(int term) const { return term == 0 ? 0 : term_ends_[term - 1]; }
  [[nodiscard]] int size_of(int term) const { return term_ends_[term] - first_of(term); }
  [[nodiscard]] std::span<const RegressorGroup> groups() const { return groups_; }

  /// How many of the holidays' last regressors give their shape through the day.
  [[nodiscard]] int holiday_shapes() const;

  /// Writes size() numbers.
  void write_row(const StepState& step, float* row) const;
  /// Writes only the factors' part of a row.
  void write_factors(const StepState& step, float* row) const;

  TimeScale scale;
  std::vector<FactorCoding> factors;
  bool has_holidays = false;
  HolidayCoding holidays;
  bool has_feasts = false;
  /// The regressors from the cycle to the holidays depend on the time alone. A pool works them out
  /// once, for these ascending times.
  std::vector<calendar::Stamp> shared_times;
  std::vector<float> shared_rows;
  int harmonics = 0;  ///< Of the year.
  /// The cycle ends with an effect for each of so many weeks. They count from the last day learnt
  /// from, so that a week of the latest years and the coming one is the same whatever its date.
  int weeks = 0;
  int last_day = 0;

 private:
  /// Many factors get fewer regressors each.
  enum class Detail { lines, bends, products };

  template <class Sink>
  friend class Regressors;

  void lay_out();

  Detail detail_ = Detail::products;
  std::vector<int> term_ends_;
  std::vector<RegressorGroup> groups_;
};

}  // namespace emmsp::forecasting
