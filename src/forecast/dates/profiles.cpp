#include "forecast/dates/profiles.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include "forecast/dates/parameters.hpp"

namespace emmsp::forecasting {
namespace {

using Profile = std::array<double, most_parts_of_day>;

/// The departures within each day, from that day's mean.
class DayShapes {
 public:
  DayShapes(const DateSpans& stretches, std::span<double> departures)
      : stretches_(stretches),
        departures_(departures),
        days_(std::max(stretches.begun_before(static_cast<int>(departures.size())) - 1, 0)) {
    for (int day = 0; day < std::min(days_, days_showing_length); ++day) {
      day_length_ = std::max(day_length_, stretches.end(day) - stretches.begin(day));
    }
    double count = 0;
    for (int day = 0; day < days_; ++day) {
      double mean = 0;
      double points = 0;
      for_each_known(day, [&](int t) { mean += (departures_[t] - mean) / ++points; });
      if (points == 0) continue;
      for_each_known(day, [&](int t) { departures_[t] -= mean; });
      ordinary_squares_ +=
          (sum_of_squares(mean_shape({&day, 1}, 0).shape) - ordinary_squares_) / ++count;
    }
  }

  /// Fits an occasion's shape to what the occasions before it have left.
  void fit(const DateEffect& occasion, std::span<double> sizes) {
    const auto [shape, days] = mean_shape(occasion.stretches, occasion.learnt_from);
    const double squares = sum_of_squares(shape);
    if (squares == 0) return;
    const double share = std::max(1 - ordinary_squares_ / (days * squares), 0.0);
    for (const int day : occasion.stretches) {
      for (int t = stretches_.begin(day); t < stretches_.end(day); ++t) {
        const double size = share * shape[part_of(day, t)];
        sizes[t] += size;
        if (t < std::ssize(departures_)) departures_[t] -= size;
      }
    }
  }

 private:
  struct MeanShape {
    Profile shape{};
    double days = 0;
  };

  static double sum_of_squares(const Profile& shape) {
    double sum = 0;
    for (const double value : shape) sum += value * value;
    return sum;
  }

  [[nodiscard]] int part_of(int day, int position) const {
    // The series may start in the middle of its first day.
    const int missing = day == 0 ? day_length_ - (stretches_.end(0) - stretches_.begin(0)) : 0;
    const int into_day = std::clamp(position - stretches_.begin(day) + missing, 0, day_length_ - 1);
    return static_cast<int>(std::int64_t{into_day} * std::min(day_length_, most_parts_of_day) /
                            day_length_);
  }

  template <class Visit>
  void for_each_known(int day, const Visit& visit) const {
    for (int t = stretches_.begin(day); t < stretches_.end(day); ++t) {
      if (!std::isnan(departures_[t])) visit(t);
    }
  }

  [[nodiscard]] MeanShape mean_shape(std::span<const int> days, int first) const {
    MeanShape mean;
    Profile counts{};
    for (const int day : days) {
      if (day < first || day >= days_) continue;
      bool is_known = false;
      for_each_known(day, [&](int t) {
        const int part = part_of(day, t);
        mean.shape[part] += (departures_[t] - mean.shape[part]) / ++counts[part];
        is_known = true;
      });
      mean.days += is_known ? 1 : 0;
    }
    return mean;
  }

  const DateSpans& stretches_;
  std::span<double> departures_;
  int days_;  ///< Those that are over.
  int day_length_ = 1;
  double ordinary_squares_ = 0;  ///< Of one day's shape.
};

}  // namespace

void add_profiles(std::span<const DateEffect> occasions, const DateSpans& stretches,
                  std::span<double> departures, std::span<double> sizes) {
  if (occasions.empty()) return;
  DayShapes shapes(stretches, departures);
  for (const DateEffect& occasion : occasions) shapes.fit(occasion, sizes);
}

}  // namespace emmsp::forecasting
