// The settings of one series' model, and what follows from them when n values are known: the
// period in use, whether the history is long enough, and where the trial origins lie.
// Everything here depends on n alone, never on later values.
#pragma once

#include "core/request.hpp"
#include "emmsp/input.hpp"
#include "forecast/series/parameters.hpp"
#include "forecast/series/periods.hpp"

namespace emmsp::forecasting {

/// Whether the model combines members. The others are point models.
inline bool is_ensemble(Model model) {
  return model == Model::automatic || model == Model::analog || model == Model::structural;
}

int horizon_for(const Options& options, const Periods& periods, int own_horizon);
inline bool uses_kernels(Model model) { return is_ensemble(model) || model == Model::classic; }

class ModelSettings {
 public:
  ModelSettings() = default;
  /// `own_horizon` is the series', or 0.
  ModelSettings(const Options& options, const Periods& periods, int own_horizon = 0);

  [[nodiscard]] ModelSettings with_window(int window) const;

  [[nodiscard]] Model model() const { return model_; }
  /// Whether the model has nothing to go on but past windows.
  [[nodiscard]] bool needs_windows() const;
  [[nodiscard]] int horizon() const { return horizon_; }
  [[nodiscard]] int step() const { return step_; }  ///< 0 unless the user gave one.
  [[nodiscard]] int neighbors() const { return neighbors_; }
  [[nodiscard]] int window() const { return window_; }  ///< 0 unless the user gave one.
  [[nodiscard]] int period() const { return period_; }  ///< 1 if there is none.
  [[nodiscard]] Periods periods() const { return {period_ > 1 ? period_ : 0, period_ * slots_}; }

  /// The period, or 1 until it has been seen two and a half times.
  [[nodiscard]] int period_at(int n) const {
    return n >= cycles_for_period * period_ ? period_ : 1;
  }

  /// Whether n values are enough to put the model to the test. It is not monotonic in n, because
  /// the step grows when the period comes into use.
  [[nodiscard]] bool can_fit(int n) const;

  /// The settings that decide how much history the model needs, in words.
  [[nodiscard]] const char* demands() const;

  /// How far back the naive models, or the stand-in for another model, copy from.
  [[nodiscard]] int naive_lag(int n) const;

  /// The classic model's search from n values of a series. Needs can_fit(n).
  [[nodiscard]] Request request(int series, int n, int window) const;

  // The trials of a point model.
  [[nodiscard]] int trial_spacing(int n) const;
  [[nodiscard]] int latest_trial(int n) const;
  [[nodiscard]] bool can_try(int n) const { return n >= always_enough_ || enough(n); }

 private:
  [[nodiscard]] int step_at(int n) const { return step_ != 0 ? step_ : period_at(n); }
  [[nodiscard]] bool enough(int n) const;

  Model model_ = Model::naive;
  int horizon_ = 1;
  int window_ = 0;
  int step_ = 0;
  int neighbors_ = 1;
  int period_ = 1;
  int slots_ = 0;          ///< First periods in the second, or 0 without a second.
  int always_enough_ = 0;  ///< From here on `enough` holds, which saves its divisions.
};

}  // namespace emmsp::forecasting
