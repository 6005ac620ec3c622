// A series made ready for a model, with the origins to forecast it from.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "emmsp/results.hpp"
#include "forecast/effects/learner.hpp"
#include "forecast/prepare/prepared.hpp"
#include "forecast/series/input.hpp"
#include "forecast/series/model_settings.hpp"
#include "forecast/series/notes.hpp"
#include "forecast/series/seasonality.hpp"

namespace emmsp::forecasting {

struct Job {
  std::size_t series = 0;  ///< Its index in the call.
  Input input;
  const Calendar* calendar = nullptr;
  std::span<double> storage;  ///< For the prepared values.
  ModelSettings settings;
  /// What the last origin learns its effects from. They wait in `data` until that is prepared.
  EffectCut cut;
  Prepared data;
  int end = 0;                    ///< The position after the last real value.
  std::vector<int> past_origins;  ///< A backtest's. Without them, `end` is the one origin.
  std::vector<Note> notes;

  /// Ascending, as the caller's positions.
  [[nodiscard]] std::span<const int> origins() const {
    return past_origins.empty() ? std::span(&end, 1) : past_origins;
  }

  /// How many prepared values an origin knows.
  [[nodiscard]] int known_at(std::size_t origin) const { return origins()[origin] - data.offset; }

  /// The position after the last origin's horizon.
  [[nodiscard]] int horizon_end() const { return origins().back() + settings.horizon(); }

  [[nodiscard]] std::size_t part_count() const { return first_factor_part + input.factor_count(); }

  /// For a job with its settings and origins, whose history starts at `begin`.
  [[nodiscard]] EffectPlanner effect_planner(int begin) const;

  [[nodiscard]] Notes notes_for(const Options& options) { return {input, options, notes}; }

  /// Moves the notes into a result, and adds the periods and the horizon.
  void hand_over(Outcome& outcome);
};

inline Seasonality seasonality_of(const Job& job, int n) {
  return seasonality_of(job.input, job.settings, n);
}

/// Makes `job` that of forecasting from the end of its input. Throws Error if the series is bad.
void plan_forecast(Job& job, const Options& options);

/// For a job with its settings and origins: finds its cut. Throws Error unless its factors and
/// holidays reach through the horizon.
void plan_effects(Job& job, const Options& options);

/// For a planned job with its effects: prepares the values and factors as the last origin is to see
/// them.
void prepare_data(Job& job, const Options& options);

/// Says why the model could not forecast, and what stands in.
void note_stand_in(const Job& job, bool found_no_window, const Notes& notes);

/// Bytes that a buffer serving all of `jobs` may take: a fixed part and a part for each point.
std::size_t memory_share(std::span<const Job> jobs);

}  // namespace emmsp::forecasting
