// Turns the state of a pass into one forecast: the filters are averaged by their likelihoods, and
// then the two scales by theirs.
#pragma once

#include "device/lane_math.hpp"
#include "fit/bank/pass.hpp"

namespace emmsp::fit {

class BankMixture {
  static constexpr int steps_at_once = 16;
  /// A GPU's threads each read a row, and an odd length spreads them over the scratch's banks.
  static constexpr int row_pitch = bank_tracks + (device::tiles::bank_team > 1 ? 1 : 0);

  struct Moments {
    float mean;
    float deviation;
  };

  /// One scale's filters, taken together.
  struct Scale {
    double log_evidence;
    double shift_belief;
    int shift_time;
  };

  struct Room {
    float forecasts[steps_at_once][row_pitch];
    float weights[bank_tracks];      ///< At first, log likelihoods.
    float variances[bank_tracks];    ///< Of each track's errors, relative to its filter's.
    float shift_times[bank_tracks];  ///< Negative unless the track has just seen a shift.
    Moments moments[steps_at_once][2];
    Scale scales[2];
  };

 public:
  static constexpr int scratch_bytes = device::scratch_for<Room>(1);

  KOKKOS_FUNCTION explicit BankMixture(const device::Team& team)
      : team_(team), room_(*device::scratch_array<Room>(team, 1)) {}

  KOKKOS_FORCEINLINE_FUNCTION void write(BankPass& pass, const BankRequest& request,
                                         const BankPoints& source, Slot slot) const {
    const int scales = pass.frame.has_roots ? 2 : 1;
    // The filters are only rough models, so a long history must not make one of them certain.
    const float temper = 1 / (1 + static_cast<float>(pass.errors) / most_effective_errors);
    team_.team_barrier();
    judge_tracks(pass, temper, request.shift_reach);
    team_.team_barrier();
    device::for_each(team_, scales, [&](int scale) { weigh_filters(scale); });
    team_.team_barrier();
    const double root_share = scales == 2 ? share_of_roots(temper * pass.log_stretch) : 0;
    if (team_.team_rank() == 0) write_shift(root_share, source, slot);

    Floats trends[BankPass::groups][first_wave];
    pass.for_each_group([&](const Tracks& tracks, int first) {
      EMMSP_UNROLL
      for (int i = 0; i < first_wave; ++i) trends[group_of(first)][i] = tracks.states.of[i];
    });
    const int horizon = device::divide_up(slot.horizon, source.block);
    for (int begin = 0; begin < horizon; begin += steps_at_once) {
      const int steps = device::smaller(horizon - begin, +steps_at_once);
      pass.for_each_group([&](const Tracks& tracks, int first) {
        Floats* trend = trends[group_of(first)];
        for (int i = 0; i < steps; ++i) {
          const float* waves = pass.gains.waves_at(pass.time + begin + i);
          device::store(&room_.forecasts[i][first],
                        (trend[level_state] + trend[transient_state]) +
                            tracks.states.season(waves, pass.gains.states));
          advance_trend(trend, pass.rates, first % bank_filters);
        }
      });
      team_.team_barrier();
      device::for_each_cell(team_, scales, steps, [&](int scale, int i) {
        room_.moments[i][scale] = moments_of(pass.gains, pass.time, begin + i, i, scale);
      });
      team_.team_barrier();
      const int first_step = begin * source.block;
      const int count = device::smaller(steps * source.block, slot.horizon - first_step);
      device::for_each(team_, count, [&](int i) {
        const double of_factors = source.of_factors(request.target.origin + first_step + i);
        write_step(pass.frame, room_.moments[i / source.block], root_share, of_factors, slot,
                   first_step + i);
      });
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static int group_of(int track) {
    return track / float_lanes % BankPass::groups;
  }

  /// Calls `visit(i)` with the first filter of each group of lanes.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void for_each_filter(const Visit& visit) {
    for (int i = 0; i < bank_filters; i += float_lanes) visit(i);
  }

  template <class Term>
  KOKKOS_FORCEINLINE_FUNCTION static float sum_over_filters(const Term& term) {
    Floats sums{};
    for_each_filter([&](int i) { sums += term(i); });
    return device::sum_of_lanes<float>(sums);
  }

  KOKKOS_FORCEINLINE_FUNCTION void judge_tracks(BankPass& pass, float temper, int reach) const {
    const auto errors = static_cast<float>(pass.errors);
    pass.for_each_group([&](const Tracks& tracks, int first) {
      // The likelihood with the best overall scale put in.
      device::store(
          room_.weights + first,
          -0.5F * temper *
              (errors * device::logarithm(tracks.loss + least_loss) + tracks.log_variances));
      // Few errors say little about the scale, so it is widened.
      const Floats variance = tracks.recent_loss / device::larger(pass.memory, 1.0F) +
                              tracks.loss / device::larger(errors, 1.0F);
      device::store(room_.variances + first,
                    0.5F * (1 + few_errors_widening / (errors + few_errors_offset)) * variance);
      // Only a large, recent and rare shift counts.
      const Floats none = device::splat(-1.0F);
      Floats time =
          tracks.shift_time >= static_cast<float>(pass.time - reach) ? tracks.shift_time : none;
      time = tracks.shift_size > least_shift_size ? time : none;
      device::store(room_.shift_times + first, tracks.shifts <= most_shifts ? time : none);
    });
  }

  KOKKOS_FUNCTION void weigh_filters(int scale) const {
    const int first = scale * bank_filters;
    float* weights = room_.weights + first;
    Floats bests = device::load(weights);
    for_each_filter([&](int i) { bests = device::larger(bests, device::load(weights + i)); });
    const auto best = device::largest_lane<float>(bests);
    const float total = sum_over_filters([&](int i) {
      const Floats below_best = device::load(weights + i) - best;
      const Floats weight =
          below_best > -negligible_log_odds ? device::exponential(below_best) : Floats{};
      device::store(weights + i, weight);
      return weight;
    });
    Scale found{best + std::log(total), 0, 0};
    found.shift_belief = sum_over_filters([&](int i) {
      const Floats weight = device::load(weights + i) / total;
      float* variances = room_.variances + first + i;
      device::store(weights + i, weight);
      device::store(variances, weight * device::load(variances));
      return device::load(room_.shift_times + first + i) < 0 ? Floats{} : weight;
    });
    float heaviest = 0;
    for (int i = 0; found.shift_belief > 0 && i < bank_filters; ++i) {
      if (room_.shift_times[first + i] < 0 || weights[i] <= heaviest) continue;
      found.shift_time = static_cast<int>(room_.shift_times[first + i]);
      heaviest = weights[i];
    }
    room_.scales[scale] = found;
  }

  /// `log_stretch` puts the roots' likelihood on the plain scale. The odds are softened, since a
  /// blend of the two scales forecasts better than the likelier one.
  KOKKOS_FUNCTION double share_of_roots(double log_stretch) const {
    const double log_odds =
        room_.scales[1].log_evidence + log_stretch - room_.scales[0].log_evidence;
    return 1 / (1 + std::exp(-scale_odds_share * log_odds));
  }

  KOKKOS_FUNCTION void write_shift(double root_share, const BankPoints& source, Slot slot) const {
    const double plain = (1 - root_share) * room_.scales[0].shift_belief;
    const double roots = root_share > 0 ? root_share * room_.scales[1].shift_belief : 0;
    const int time = room_.scales[roots > plain ? 1 : 0].shift_time;
    slot.set_header(true, device::smaller(belief_per_weight * (plain + roots), 1.0),
                    source.start + time * source.block);
  }

  /// The mean and deviation of one scale's mixture at a step, whose forecasts are in `row`.
  KOKKOS_FUNCTION Moments moments_of(const Gains& gains, int length, int step, int row,
                                     int scale) const {
    const int first = scale * bank_filters;
    const float* forecasts = &room_.forecasts[row][first];
    const auto weight = [&](int i) { return device::load(room_.weights + first + i); };
    // Measured from one filter's forecast, so that rounded weights cannot move a level.
    const float mean = forecasts[0] + sum_over_filters([&](int i) {
                         return weight(i) * (device::load(forecasts + i) - forecasts[0]);
                       });

    const int rung = StepLadder::rung_below(step);
    const int below = StepLadder::count_at(rung);
    const float share = static_cast<float>(step - below) /
                        static_cast<float>(StepLadder::count_at(rung + 1) - below);
    const float* lower = gains.variance(length, rung);
    const float variance = sum_over_filters([&](int i) {
      const Floats apart = device::load(forecasts + i) - mean;
      const Floats own =
          (1 - share) * device::load(lower + i) + share * device::load(lower + bank_filters + i);
      return weight(i) * apart * apart + device::load(room_.variances + first + i) * own;
    });
    return {mean, std::sqrt(variance)};
  }

  KOKKOS_FUNCTION static void write_step(const Frame& frame, const Moments* moments,
                                         double root_share, double of_factors, Slot slot,
                                         int step) {
    const double centre = frame.from_plain(moments[0].mean) + of_factors;
    slot.set_symmetric(step, centre, scale_per_deviation * moments[0].deviation * frame.unit);
    if (root_share == 0) return;
    const double ratio = 1 + moments[1].mean / frame.per_root_ratio();
    const double deviation = moments[1].deviation / frame.per_root_ratio();
    const auto blend = [&](double& plain, double cubed) {
      plain += root_share * (frame.from_cubed_ratio(cubed) + of_factors - plain);
    };
    for (int knot = 0; knot < knot_count; ++knot) {
      const double root = ratio + scale_per_deviation * deviation * knot_deviate(knot);
      blend(slot.quantile(knot, step), root * root * root);
    }
    blend(slot.mean(step), ratio * (ratio * ratio + 3 * deviation * deviation));
  }

  const device::Team& team_;
  Room& room_;
};

}  // namespace emmsp::fit
