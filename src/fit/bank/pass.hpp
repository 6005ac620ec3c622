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
  Floats shift_time;    ///< Of the first point of the latest shift.
  Floats shift_excess;  ///< By how much that shift passed the least size that counts.
  Floats far_error;     ///< The latest error if it lay far beyond the clip, and else 0.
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
  /// How all tracks treat their errors at one point.
  struct ErrorRules {
    float clip_per_size;  ///< The clip over a track's recent size.
    float least_limit;
    float next_time;
    bool is_in_first_cycle;
    bool is_wild;
  };
  static constexpr float no_limit = 1e30F;
  using Quad = device::Quad;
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
    for (int group = 0; is_in_use(group); ++group) visit(tracks_[index_of(group)], first_of(group));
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
    const double log_root = frame.log_root_ratio(reading);
    point.reading[root_scale] = bounded((std::exp(log_root) - 1) * frame.per_root_ratio());
    point.log_stretch[root_scale] =
        static_cast<float>(-2 * (point.is_wild ? frame.log_root_ratio(repaired) : log_root));
    if (frame.scales <= log_scale) return point;
    const double logarithm = frame.log_ratio(reading);
    point.reading[log_scale] = bounded(logarithm * frame.per_log_ratio());
    point.log_stretch[log_scale] =
        static_cast<float>(point.is_wild ? -frame.log_ratio(repaired) : -logarithm);
    return point;
  }

  /// A constant index lets a GPU thread keep its one group in registers.
  KOKKOS_FORCEINLINE_FUNCTION static int index_of(int group) { return groups > 1 ? group : 0; }
  KOKKOS_FORCEINLINE_FUNCTION int first_of(int group) const {
    return ((device::is_gpu ? team_.team_rank() : 0) * groups + group) * float_lanes;
  }
  KOKKOS_FORCEINLINE_FUNCTION bool is_in_use(int group) const {
    return group < groups &&
           first_of(group) < device::smaller(frame.scales * bank_filters, +bank_tracks);
  }

  KOKKOS_FORCEINLINE_FUNCTION void take_in(const ScaledPoint& point, const float* row) {
    const bool has_error = time > 0 && !point.is_gap;
    size_ = device::larger(size_, point.size);
    const bool clips = errors >= errors_before_clipping;
    const ErrorRules rules{clips ? clip_deviations / std::sqrt(memory) : 0,
                           clips ? rounding_share * size_ + least_clip : +no_limit,
                           static_cast<float>(time + 1),
                           static_cast<float>(time) < cycle_ && !point.is_wild, point.is_wild};
    const float* next_waves = gains.waves_at(time + 1);
    const int states = gains.states;
    for (int group = 0; is_in_use(group); ++group) {
      const int filter = filter_of(first_of(group));
      const float* own = row + gains.offset_of(filter);
      Tracks& tracks = tracks_[index_of(group)];
      const Floats correction = has_error
                                    ? learn(tracks, point.reading[first_of(group) / bank_filters],
                                            rules, own + states * Gains::strip, filter)
                                    : Floats{};
      tracks.states.correct_and_advance(own, next_waves, states, correction, rates, filter);
    }
    ++time;
    if (!has_error) return;
    ++errors;
    memory = forgetting * memory + 1;
    log_stretch[root_scale] += point.log_stretch[root_scale];
    log_stretch[log_scale] += point.log_stretch[log_scale];
  }

  /// Adds a reading's errors to the sums, and returns what the states are to be corrected by.
  KOKKOS_FORCEINLINE_FUNCTION Floats learn(Tracks& tracks, float reading, const ErrorRules& rules,
                                           const float* extras, int filter) const {
    const auto extra = [&](int which) { return device::load(extras + which * Gains::strip); };
    const Floats error = reading - tracks.states.expected();
    Floats limit =
        device::square_root(tracks.recent_clipped) * rules.clip_per_size * extra(Gains::deviation) +
        rules.least_limit;
    if (rules.is_in_first_cycle)
      limit = device::load(rates.awaits_cycle + filter) > 0 ? device::splat(+no_limit) : limit;

    // Most errors lie within the clip in every lane, and then no level can jump.
    Floats clipped = error;
    Floats correction = error;
    if (device::any_above(device::magnitude(error), limit)) {
      clipped = device::larger(-limit, device::smaller(error, limit));
      correction =
          follow_streaks(tracks, error, limit, rules.next_time, filter) ? Floats{} : clipped;
    } else {
      tracks.streak = tracks.far_error = Floats{};
    }

    // A reading known to be wild counts toward a shift, but its size must not widen the forecast.
    const Floats weighed = clipped * extra(Gains::inverse_variance);
    const Floats loss = weighed * (rules.is_wild ? clipped : 2 * error - clipped);
    constexpr float above_subnormal = 1e-30F;
    tracks.loss += loss;
    tracks.recent_loss = forgetting * tracks.recent_loss + (loss + above_subnormal);
    tracks.recent_clipped =
        forgetting * tracks.recent_clipped + (weighed * clipped + above_subnormal);
    tracks.sizes +=
        device::magnitude(clipped) * extra(Gains::deviation) * extra(Gains::inverse_variance);
    tracks.log_variances += extra(Gains::log_variance);
    return correction;
  }

  using Mask = decltype(Floats{} < Floats{});

  /// Counts the clipped errors in a row. Returns the lanes whose level has jumped for that.
  KOKKOS_FORCEINLINE_FUNCTION Mask follow_streaks(Tracks& tracks, const Floats& error,
                                                  const Floats& limit, float next_time,
                                                  int filter) const {
    const Floats zero{};
    const Floats side = error > limit ? zero + 1 : (error < -limit ? zero - 1 : zero);
    const Floats run =
        device::larger(tracks.streak * side + device::magnitude(side), device::magnitude(side));
    // Two errors in a row pass the clip by chance in about one series in a thousand.
    const Floats far_error = device::magnitude(error) > far_clips * limit ? error : zero;
    const Floats shortest_run = far_error * tracks.far_error > 0 ? zero + 2 : zero + 3;
    const Mask jumps = run >= device::larger(device::load(rates.patience + filter), shortest_run);
    tracks.streak = jumps ? zero : side * run;
    tracks.shifts += jumps ? zero + 1 : zero;
    tracks.shift_time = jumps ? next_time - run : tracks.shift_time;
    tracks.shift_excess =
        jumps ? device::magnitude(error) - least_shift_size * limit : tracks.shift_excess;
    tracks.far_error = far_error;
    tracks.states.of[level_state] += jumps ? error : zero;
    return jumps;
  }

  const device::Team& team_;
  float cycle_;  ///< The first cycle's length.
  ScaledPoint* points_;
  Quad* stage_;
  Tracks tracks_[groups];
  float size_ = 0;  ///< The largest so far.
};

}  // namespace emmsp::fit
