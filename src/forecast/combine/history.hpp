// What a job's values before an origin say about the values that it can take.
#pragma once

#include <limits>
#include "core/combination.hpp"
#include "forecast/prepare/job.hpp"

namespace emmsp::forecasting {

/// The greatest common divisor of numbers that may have been rounded in their last digits.
class CommonDivisor {
 public:
  void see(double value);
  /// In the units of the values times `scale`.
  void describe(Support& support, double scale) const;

 private:
  double size_ = 0;  ///< 0 until a value is not 0.
  double largest_ = 0;
  double last_ = std::numeric_limits<double>::infinity();
  double least_change_ = std::numeric_limits<double>::infinity();
  bool is_lost_ = false;
  bool are_whole_ = true;
};

/// Reads each value once, if it is asked about ascending jobs and origins.
class HistorySummary {
 public:
  void move_to(const Job& job, int n);

  [[nodiscard]] int real_values() const { return real_values_; }
  [[nodiscard]] Support support(const Options& options) const;

 private:
  void see(double value);
  [[nodiscard]] double usual_change() const;

  const Job* job_ = nullptr;
  int seen_ = 0;
  int real_values_ = 0;
  int last_change_ = 0;
  // Of the values as they were given, with the prepared ones' sign:
  CommonDivisor grain_;
  double last_ = 0;
  double highest_ = 0;
  int visits_to_highest_ = 0;
  int moves_ = 0;
  bool has_two_states_ = true;  ///< Every value is 0 or the highest.
};

}  // namespace emmsp::forecasting
