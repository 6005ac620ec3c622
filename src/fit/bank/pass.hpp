// One team's pass over a series with every filter of the bank, on all scales at once.
#pragma once

#include "device/launch.hpp"
#include "device/team.hpp"
#include "device/tiles.hpp"
#include "fit/bank/filter_lanes.hpp"
#include "fit/bank/frame.hpp"

namespace emmsp::fit {

/// A track is one filter on one scale. Each scale's tracks lie side by side.
inline constexpr int bank_tracks = log_scale * bank_filters + log_filters;

KOKKOS_FORCEINLINE_FUNCTION int filters_on(int scale) {
  return scale == log_scale ? +log_filters : +bank_filters;
}

KOKKOS_FORCEINLINE_FUNCTION int filter_of(int track) {
  return track % bank_filters + bank_filters - filters_on(track / bank_filters);
}

/// What some tracks have learnt. Squared errors are relative to their filter's variance.
struct Tracks {
  FilterStates states;
  Floats loss;            ///< The sum of Huber's loss: squared errors, but linear past the clip.
  Floats recent_loss;     ///< The same, forgetting.
  Floats recent_clipped;  ///< Squared clipped errors, forgetting.
  Floats sizes;           ///< The sum of the clipped errors' magnitudes.
  Floats log_variances;
  Floats streak;  ///< Clipped errors in a row: negative if they were below.
  Floats shifts;
  Floats shift_time;  ///< Of the first point of the latest shift.
  Floats shift_size;  ///< Of that shift, relative to the clip.
  Floats far_error;   ///< The latest error if it lay far beyond the clip, and else 0.
};

class BankPass {
  /// One point, ready for the filters.
  struct ScaledPoint {
    float reading[most_scales];
    float log_stretch[most_scales];  ///< Of each scale against the plain one, there.
    float size;                      ///< The magnitude of the repaired value.
    bool is_gap;
    bool is_wild;
  };
  struct alignas(16) Quad {
    float of[4];
  };
  static constexpr int points_at_once = 128;
  static constexpr int staged_quads = device::tiles::bank_staged_floats / 4;

 public:
  /// A GPU thread holds one track. A CPU thread holds all, in groups as wide as its lanes.
  static constexpr int groups = (bank_tracks - 1) / (device::tiles::bank_team * float_lanes) + 1;
  static constexpr int scratch_bytes =
      device::scratch_for<ScaledPoint>(points_at_once) + device::scratch_for<Quad>(staged_quads);

  KOKKOS_FUNCTION BankPass(const device::Team& team, const Gains& table,
                           const FilterRates& settings, double cycle)
      : gains(table),
        rates(settings),
        team_(team),
        cycle_(static_cast<float>(cycle)),
        points_(device::scratch_array<ScaledPoint>(team, points_at_once)),
        stage_(device::scratch_array<Quad>(team, staged_quads)) {}

  KOKKOS_FORCEINLINE_FUNCTION void restart(const BankFrame& next) {
    frame = next;
    time = errors = 0;
    memory = size_ = 0;
    for (double& stretch : log_stretch) stretch = 0;
    for (Tracks& group : tracks_) group = Tracks();
  }

  /// Calls `visit(tracks, first_track)` on this thread's groups of the scales in use.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_group(const Visit& visit) {
    const int in_use = device::smaller(frame.scales * bank_filters, +bank_tracks);
    for (int group = 0; group < groups; ++group) {
      const int first = (team_.team_rank() * groups + group) * float_lanes;
      if (first < in_use) visit(tracks_[group], first);
    }
  }

  /// Takes in the points before `end`.
  KOKKOS_FORCEINLINE_FUNCTION void run_to(const BankPoints& source, int end) {
    while (time < end) {
      const int count = device::smaller(end - time, +points_at_once);
      team_.team_barrier();
      device::for_each(team_, count, [&](int i) { points_[i] = point_at(source, time + i); });
      team_.team_barrier();
      // A GPU's team copies a tile of the table to scratch, where all scales' threads read it.
      const int row_quads = gains.row_size() / 4;
      const int tile_rows = staged_quads > 0 ? staged_quads / row_quads : count;
      for (int done = 0; done < count;) {
        const int rows = device::smaller(count - done, tile_rows);
        const Quad* tile = device::staged(team_, reinterpret_cast<const Quad*>(gains.row(time)),
                                          rows * row_quads, stage_);
        for (int row = 0; row < rows; ++row) take_in(points_[done++], tile[row * row_quads].of);
      }
    }
  }

  const Gains& gains;
  const FilterRates& rates;
  BankFrame frame;
  int time = 0;
  int errors = 0;    ///< How many the sums hold. The first point only sets the level.
  float memory = 0;  ///< Their count in the recent sums.
  double log_stretch[most_scales] = {};

 private:
  KOKKOS_FUNCTION ScaledPoint point_at(const BankPoints& source, int at) const {
    const auto bounded = [](double value) {
      return static_cast<float>(
          device::larger(-largest_scaled_reading, device::smaller(value, +largest_scaled_reading)));
    };
    const double reading = source.reading(at);
    ScaledPoint point{{}, {}, 0, !is_known(reading), source.is_wild(at)};
    if (point.is_gap) return point;
    const double repaired = point.is_wild ? source.repaired(at) : reading;
    point.reading[plain_scale] = bounded(frame.plain(reading));
    point.size = static_cast<float>(std::fabs(frame.plain(repaired)));
    if (frame.scales <= root_scale) return point;
    const double ratio = frame.root_ratio(reading);
    point.reading[root_scale] = bounded((ratio - 1) * frame.per_root_ratio());
    point.log_stretch[root_scale] =
        -2 * std::log(static_cast<float>(point.is_wild ? frame.root_ratio(repaired) : ratio));
    if (frame.scales <= log_scale) return point;
    const double logarithm = frame.log_ratio(reading);
    point.reading[log_scale] = bounded(logarithm * frame.per_log_ratio());
    point.log_stretch[log_scale] =
        static_cast<float>(point.is_wild ? -frame.log_ratio(repaired) : -logarithm);
    return point;
  }

  KOKKOS_FORCEINLINE_FUNCTION void take_in(const ScaledPoint& point, const float* row) {
    const bool has_error = time > 0 && !point.is_gap;
    size_ = device::larger(size_, point.size);
    for_each_group([&](Tracks& tracks, int first) {
      const int filter = filter_of(first);
      if (has_error) learn(tracks, point.reading[first / bank_filters], point.is_wild, row, filter);
      advance_trend(tracks.states.of, rates, filter);
    });
    ++time;
    if (!has_error) return;
    ++errors;
    memory = forgetting * memory + 1;
    log_stretch[root_scale] += point.log_stretch[root_scale];
    log_stretch[log_scale] += point.log_stretch[log_scale];
  }

  KOKKOS_FORCEINLINE_FUNCTION void learn(Tracks& tracks, float reading, bool is_wild,
                                         const float* row, int filter) const {
    const Floats zero{};
    const auto extra = [&](int which) {
      return device::load(row + (gains.states + which) * bank_filters + filter);
    };
    const Floats error = reading - tracks.states.expected(gains.waves_at(time), gains.states);

    constexpr float no_limit = 1e30F;
    Floats limit = device::splat(no_limit);
    if (errors >= errors_before_clipping) {
      limit = device::square_root(tracks.recent_clipped *
                                  (clip_deviations * clip_deviations / memory)) *
                  extra(Gains::deviation) +
              (rounding_share * size_ + least_clip);
      if (static_cast<float>(time) < cycle_ && !is_wild) {
        limit = device::load(rates.awaits_cycle + filter) > 0 ? device::splat(no_limit) : limit;
      }
    }
    const Floats clipped = device::larger(-limit, device::smaller(error, limit));

    const Floats side = error > limit ? zero + 1 : (error < -limit ? zero - 1 : zero);
    const Floats streak = side + (tracks.streak * side > 0 ? tracks.streak : zero);
    const auto jumps = device::magnitude(streak) >= device::load(rates.patience + filter);
    tracks.streak = jumps ? zero : streak;
    tracks.shifts += jumps ? zero + 1 : zero;
    tracks.shift_time =
        jumps ? static_cast<float>(time + 1) - device::magnitude(streak) : tracks.shift_time;
    tracks.shift_size = jumps ? device::magnitude(error) / limit : tracks.shift_size;
    tracks.far_error = device::magnitude(error) > far_clips * limit ? error : zero;
    tracks.states.of[level_state] += jumps ? error : zero;
    tracks.states.correct(row + filter, gains.states, jumps ? zero : clipped);

    // A reading known to be wild counts toward a shift, but its size must not widen the forecast.
    const Floats weighed = clipped * extra(Gains::inverse_variance);
    const Floats loss = weighed * (is_wild ? clipped : 2 * error - clipped);
    constexpr float above_subnormal = 1e-30F;
    tracks.loss += loss;
    tracks.recent_loss = forgetting * tracks.recent_loss + (loss + above_subnormal);
    tracks.recent_clipped =
        forgetting * tracks.recent_clipped + (weighed * clipped + above_subnormal);
    tracks.sizes +=
        device::magnitude(clipped) * extra(Gains::deviation) * extra(Gains::inverse_variance);
    tracks.log_variances += extra(Gains::log_variance);
  }

  const device::Team& team_;
  float cycle_;  ///< The first cycle's length.
  ScaledPoint* points_;
  Quad* stage_;
  Tracks tracks_[groups];
  float size_ = 0;  ///< The largest so far.
};

}  // namespace emmsp::fit
