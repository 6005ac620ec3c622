// What a model does with n known values: its period, its members, and its trial origins.
// Everything here depends on n alone, never on later values.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/request.hpp"
#include "emmsp/input.hpp"

namespace emmsp::forecasting {

/// The fits that a forecast averages. `only` serves the classic model and a given window.
enum class Member { only, short_window, long_window, adjusted };

inline constexpr std::array all_members{Member::only, Member::short_window, Member::long_window,
                                        Member::adjusted};

struct MemberFit {
  Request request;
  int votes = 1;  ///< 2 where the short member also stands for a long one of the same window.
};

inline bool uses_kernels(Model model) {
  return model == Model::automatic || model == Model::classic;
}

int horizon_for(const Options& options, std::span<const int> periods);

class Recipe {
 public:
  Recipe() = default;
  Recipe(const Options& options, std::span<const int> periods);

  [[nodiscard]] Recipe with_window(int window) const;

  [[nodiscard]] Model model() const { return model_; }
  [[nodiscard]] bool is_automatic() const { return model_ == Model::automatic; }
  [[nodiscard]] int horizon() const { return horizon_; }
  [[nodiscard]] int period() const { return period_; }  ///< 1 if there is none.

  /// The period, or 1 until it has been seen two and a half times.
  [[nodiscard]] int period_at(int n) const { return 2 * n >= 5 * period_ ? period_ : 1; }

  /// Whether the model itself can forecast. It is not monotonic in n, because the step grows
  /// when the period comes into use.
  [[nodiscard]] bool can_fit(int n) const;

  /// The settings that decide how much history the model needs, in words.
  [[nodiscard]] const char* demands() const;

  /// How far back the naive models, or the stand-in for another model, copy from.
  [[nodiscard]] int naive_lag(int n) const;

  /// The member's request, unless it plays no part. Needs can_fit(n).
  [[nodiscard]] std::optional<MemberFit> member(Member which, int series, int n) const;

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
  int slots_ = 0;
  int always_enough_ = 0;  ///< From here on `enough` holds, which saves its divisions.
};

}  // namespace emmsp::forecasting
