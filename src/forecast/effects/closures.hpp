// A closure is a state of a factor, or a holiday, in which a series is all but always 0. Its points
// say nothing about an open day, so they become gaps, and their forecast is 0.
#pragma once

#include <cstdint>
#include <vector>

#include "forecast/effects/basis.hpp"

namespace emmsp::forecasting {

/// How often one series, or all of a pool's, have been 0 in each state.
struct ZeroCounts {
  struct Count {
    double points = 0;
    double zeros = 0;
    double runs = 0;
    /// Among the points that were not 0 a week before, which leaves out a weekly day of rest.
    double fresh_points = 0;
    double fresh_zeros = 0;

    void add(const Count& other, double sign = 1);
  };

  void add(const ZeroCounts& other);

  Count all;
  /// By state, for each factor. Then come whether it is a holiday, and which one.
  std::vector<std::vector<Count>> by_source;
};

class Closures {
 public:
  /// A series takes its pool's closures, if it has one, unless its own values speak against them.
  Closures(const Basis& basis, const ZeroCounts* pool);

  [[nodiscard]] const ZeroCounts& counts() const { return counts_; }

  [[nodiscard]] bool any() const { return !terms_.empty(); }

  /// The term that closes the series at a position, or -1.
  [[nodiscard]] int closed_by(int position) const {
    return terms_.empty() ? -1 : terms_[position - begin_];
  }

  /// Whether this time of the week has lately always been 0, as a solar panel's nights are. An
  /// effect that adds must leave those alone.
  [[nodiscard]] bool is_idle(int position) const {
    return !idle_.empty() && idle_[position - begin_];
  }
  [[nodiscard]] bool has_idle_times() const { return !idle_.empty(); }

  /// Whether it closes on any holiday, so that it might on one that it has not met.
  [[nodiscard]] bool closes_on_holidays() const { return closes_on_holidays_; }

 private:
  ZeroCounts counts_;
  int begin_;
  std::vector<std::int8_t> terms_;  ///< Empty if it never closes.
  std::vector<bool> idle_;          ///< Empty if it never is.
  bool closes_on_holidays_ = false;
};

}  // namespace emmsp::forecasting
