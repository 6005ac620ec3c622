// The effects step: a regression on the calendar, holidays and factors, with the pool's prior or
// alone, and then a search for recurring dates in what that leaves.
#pragma once

#include <memory>
#include <span>

#include "forecast/base/workers.hpp"
#include "forecast/effects/effects.hpp"
#include "forecast/effects/pool.hpp"
#include "forecast/effects/schedule.hpp"

namespace emmsp::forecasting {

/// What some neighbouring origins of one series learn from. Equal cuts give equal effects.
struct EffectCut {
  int begin = 0;         ///< Where the history starts.
  int training_end = 0;  ///< 0 if the series can have no effects.
  PoolCut pool{};

  bool operator==(const EffectCut&) const = default;
};

/// Finds each origin's cut.
class EffectPlanner {
 public:
  /// `is_past` says that the origins are a backtest's.
  EffectPlanner(const Input& input, const Calendar& calendar, int begin, int period, bool is_past);

  [[nodiscard]] bool has_work() const;
  [[nodiscard]] EffectCut cut_at(int origin) const;

  /// Throws Error unless the holidays are known for the latest years and the horizon. Months and
  /// quarters lose little without them, and only get a note.
  void require_holidays(int first_origin, int end) const;

 private:
  const Input& input_;
  const Calendar& calendar_;
  const Stratum* stratum_;
  EffectSchedule schedule_;
  int begin_;
  bool is_past_;
};

struct EffectRequest {
  const Input* input = nullptr;
  int period = 1;
  EffectCut cut;
  int first_origin = 0;
  int end = 0;  ///< Of the last origin's horizon.
  Effects* result = nullptr;
};

/// What a call wants besides the forecasts.
struct EffectDetails {
  bool parts = false;
  bool causes = false;
};

class EffectLearner {
 public:
  EffectLearner(const Calendar& calendar, EffectDetails details, const Workers& workers);
  ~EffectLearner();
  EffectLearner(const EffectLearner&) = delete;
  EffectLearner& operator=(const EffectLearner&) = delete;

  /// Call it from outside the workers' loops. Each result must be empty.
  void learn(std::span<const EffectRequest> requests);

 private:
  EffectDetails details_;
  std::unique_ptr<Regressions> regressions_;  ///< Behind a pointer, which keeps Eigen out of here.
};

}  // namespace emmsp::forecasting
