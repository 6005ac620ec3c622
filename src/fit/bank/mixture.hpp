// Turns the state of a pass into one forecast: the filters are averaged by their likelihoods, and
// then the scales by theirs.
#pragma once

#include "fit/bank/evidence.hpp"

namespace emmsp::fit {

class BankMixture {
  static constexpr int steps_at_once = device::tiles::bank_steps_at_once;
  /// A GPU's threads each read a row, and an odd length spreads them over the scratch's banks.
  static constexpr int row_pitch = bank_tracks + (device::tiles::bank_team > 1 ? 1 : 0);

  struct StepMoments {
    float mean;
    float deviation;
  };

  struct MixtureScratch {
    float forecasts[steps_at_once][row_pitch];
    BankEvidence evidence;
    StepMoments moments[steps_at_once][most_scales];
    float first_deviations[most_scales];
  };

 public:
  static constexpr int scratch_bytes = device::scratch_for<MixtureScratch>(1);

  KOKKOS_FUNCTION explicit BankMixture(const device::Team& team)
      : team_(team),
        room_(*device::scratch_array<MixtureScratch>(team, 1)),
        evidence_(room_.evidence) {}

  KOKKOS_FORCEINLINE_FUNCTION void write(BankPass& pass, const BankFrame& frame,
                                         const BankRequest& request, const BankPoints& source,
                                         Slot slot) const {
    evidence_.find(team_, pass, request.shift_reach);
    if (team_.team_rank() == 0) evidence_.write_header(frame, source, slot);

    Floats trends[BankPass::groups][first_wave];
    pass.for_each_group([&](const Tracks& tracks, int first) {
      EMMSP_UNROLL
      for (int i = 0; i < first_wave; ++i) trends[group_of(first)][i] = tracks.states.of[i];
    });
    const int horizon = device::divide_up(slot.horizon, source.block);
    for (int begin = 0; begin < horizon; begin += steps_at_once) {
      const int steps = device::smaller(horizon - begin, +steps_at_once);
      pass.for_each_group([&](const Tracks& tracks, int first) {
        if (!counts(first / bank_filters)) return;
        Floats* trend = trends[group_of(first)];
        for (int i = 0; i < steps; ++i) {
          const float* waves = pass.gains.waves_at(pass.time + begin + i);
          device::store(&room_.forecasts[i][first],
                        (trend[level_state] + trend[transient_state]) +
                            tracks.states.season(waves, pass.gains.states));
          advance_trend(trend, pass.rates, filter_of(first));
        }
      });
      team_.team_barrier();
      device::for_each_cell(team_, frame.scales, steps, [&](int scale, int i) {
        if (!counts(scale)) return;
        room_.moments[i][scale] = moments_of(pass.gains, pass.time, begin + i, i, scale);
        if (begin + i == 0) room_.first_deviations[scale] = room_.moments[i][scale].deviation;
      });
      team_.team_barrier();
      const int first_step = begin * source.block;
      const int count = device::smaller(steps * source.block, slot.horizon - first_step);
      device::for_each(team_, count, [&](int i) {
        write_step(frame, room_.moments[i / source.block], pass.errors, slot, first_step + i);
      });
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static int group_of(int track) {
    return track / float_lanes % BankPass::groups;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool counts(int scale) const {
    return evidence_.scales[scale].share > 0;
  }

  /// The mean and deviation of one scale's mixture at a step, whose forecasts are in `row`.
  KOKKOS_FUNCTION StepMoments moments_of(const Gains& gains, int length, int step, int row,
                                         int scale) const {
    const int first = scale * bank_filters;
    const float* forecasts = &room_.forecasts[row][first];
    const auto weight = [&](int i) { return device::load(evidence_.weights + first + i); };
    // Measured from one filter's forecast, so that rounded weights cannot move a level.
    const float mean = forecasts[0] + sum_over_filters(scale, [&](int i) {
                         return weight(i) * (device::load(forecasts + i) - forecasts[0]);
                       });

    const int rung = StepLadder::rung_below(step);
    const int below = StepLadder::count_at(rung);
    const float share = static_cast<float>(step - below) /
                        static_cast<float>(StepLadder::count_at(rung + 1) - below);
    const float* lower = gains.variance(length, rung) + filter_of(first);
    const float variance = sum_over_filters(scale, [&](int i) {
      const Floats apart = device::load(forecasts + i) - mean;
      const Floats own =
          (1 - share) * device::load(lower + i) + share * device::load(lower + bank_filters + i);
      return weight(i) * apart * apart + device::load(evidence_.variances + first + i) * own;
    });

    // The further a step lies beyond the length of the history, the more clearly a drift must
    // stand out from the doubt there, or a slope that chance gave would be carried on for ever.
    const float drifted = evidence_.scales[scale].drift * static_cast<float>(step);
    const float reach = static_cast<float>(step) / static_cast<float>(length);
    const float doubt = drift_doubt * reach * reach * variance;
    return {doubt > 0 ? mean - drifted * (doubt / (doubt + drifted * drifted)) : mean,
            std::sqrt(variance)};
  }

  /// A running mean of the scales' forecasts, so that scales which agree give exactly theirs.
  KOKKOS_FUNCTION void write_step(const BankFrame& frame, const StepMoments* moments, int errors,
                                  Slot slot, int step) const {
    double blend[knot_count + 1] = {};
    double total = 0;
    for (int scale = 0; scale < frame.scales; ++scale) {
      if (!counts(scale)) continue;
      double own[knot_count + 1];
      forecast_on(scale, frame, moments[scale], errors, own);
      total += evidence_.scales[scale].share;
      const double share = evidence_.scales[scale].share / total;
      for (int i = 0; i <= knot_count; ++i) blend[i] += share * (own[i] - blend[i]);
    }
    for (int i = 0; i <= knot_count; ++i) slot.quantile(i, step) = blend[i];
  }

  /// Writes one scale's knots and then its mean, in the series' units.
  KOKKOS_FORCEINLINE_FUNCTION void forecast_on(int scale, const BankFrame& frame,
                                               const StepMoments& moments, int errors,
                                               double* values) const {
    const double heavy_share = 1 - evidence_.scales[scale].normal_share;
    const double noise = device::smaller(room_.first_deviations[scale], moments.deviation);
    const double noise_share = noise > 0 ? noise / moments.deviation : 1;
    const double normal_scale = 1 + walk_widening * (1 - noise_share * noise_share);
    for (int knot = 0; knot < knot_count; ++knot) {
      const double deviate = heavy_share * scale_per_deviation * knot_deviate(knot) +
                             (1 - heavy_share) * normal_scale * knot_normal_deviate(knot);
      values[knot] = moments.mean + moments.deviation * deviate;
    }
    // Skewed noise lifts the mean above the median. Doubt about the level must not lift it further,
    // or a flat series would be forecast to grow.
    const double variance = noise * noise / BankEvidence::widening(errors);
    if (scale == plain_scale) {
      values[knot_count] = moments.mean;
      for (int i = 0; i <= knot_count; ++i) values[i] = frame.from_plain(values[i]);
    } else if (scale == root_scale) {
      const double unit = 1 / frame.per_root_ratio();
      for (int knot = 0; knot < knot_count; ++knot) {
        const double root = 1 + unit * values[knot];
        values[knot] = frame.from_cubed_ratio(root * root * root);
      }
      const double root = 1 + unit * moments.mean;
      values[knot_count] =
          frame.from_cubed_ratio(root * (root * root + 3 * variance * unit * unit));
    } else {
      const double unit = 1 / frame.per_log_ratio();
      for (int knot = 0; knot < knot_count; ++knot)
        values[knot] = frame.from_log_ratio(unit * values[knot]);
      values[knot_count] = values[median_knot] * (1 + variance * unit * unit / 2);
    }
  }

  const device::Team& team_;
  MixtureScratch& room_;
  BankEvidence& evidence_;
};

}  // namespace emmsp::fit
