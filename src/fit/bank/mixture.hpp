// Turns the state of a pass into one forecast: the filters are averaged by their likelihoods, and
// then the scales by theirs.
#pragma once

#include "fit/bank/evidence.hpp"

namespace emmsp::fit {

class BankMixture {
  static constexpr int steps_at_once = device::tiles::bank_steps_at_once;
  /// A GPU's threads each read a row, and an odd length spreads them over the scratch's banks.
  static constexpr int row_pitch = bank_tracks + (device::tiles::bank_team > 1 ? 1 : 0);

  static constexpr int moment_pitch = device::round_up(+steps_at_once, +step_lanes);

  struct MixtureScratch {
    float forecasts[steps_at_once][row_pitch];
    BankEvidence evidence;
    float means[most_scales][moment_pitch];
    float variances[most_scales][moment_pitch];
    float first_variances[most_scales];
  };

  /// One scale's mixture at some steps.
  struct StepMoments {
    Steps mean;
    Steps deviation;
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
    const float* variances = pass.gains.variance(pass.time, 0);
    for (int begin = 0; begin < horizon; begin += steps_at_once) {
      const int steps = device::smaller(horizon - begin, +steps_at_once);
      pass.for_each_group([&](const Tracks& tracks, int first) {
        if (counts(first / bank_filters))
          forecast_tracks(pass, tracks.states, trends[group_of(first)], first, begin);
      });
      team_.team_barrier();
      device::for_each_cell(team_, frame.scales, steps, [&](int scale, int i) {
        if (counts(scale)) find_moments(variances, begin + i, i, scale);
      });
      team_.team_barrier();
      const int first_step = begin * source.block;
      const int count = device::smaller(steps * source.block, slot.horizon - first_step);
      device::for_each_vector(team_, count, [&](int i) {
        Steps blend[knot_count + 1];
        blend_scales(frame, pass.errors, blend, [&](int scale) {
          return moments_at(scale, i, source.block, begin, pass.time);
        });
        EMMSP_UNROLL
        for (int knot = 0; knot <= knot_count; ++knot)
          device::store_first(&slot.quantile(knot, first_step + i), blend[knot], count - i);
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

  /// Writes some tracks' forecasts of the steps from `begin` on, and moves their trend past those.
  KOKKOS_FORCEINLINE_FUNCTION void forecast_tracks(const BankPass& pass, const FilterStates& states,
                                                   Floats* trend, int first, int begin) const {
    const float* waves = pass.gains.waves_at(pass.time + begin);
    Floats seasons[steps_at_once] = {};
    FilterStates::for_each_wave(pass.gains.states, [&](int state) {
      EMMSP_UNROLL
      for (int i = 0; i < steps_at_once; ++i)
        seasons[i] += waves[i * pass.gains.states + state] * states.of[state];
    });
    Floats moving[first_wave] = {trend[0], trend[1], trend[2], trend[3]};
    EMMSP_UNROLL
    for (int i = 0; i < steps_at_once; ++i) {
      seasons[i] += moving[level_state] + moving[transient_state];
      advance_trend(moving, pass.rates, filter_of(first));
    }
    EMMSP_UNROLL
    for (int i = 0; i < steps_at_once; ++i) device::store(&room_.forecasts[i][first], seasons[i]);
    EMMSP_UNROLL
    for (int i = 0; i < first_wave; ++i) trend[i] = moving[i];
  }

  /// The mean and variance of one scale's mixture at a step, whose forecasts are in `row`.
  /// `variances` are the filters' own, from the first rung of the steps on.
  KOKKOS_FORCEINLINE_FUNCTION void find_moments(const float* variances, int step, int row,
                                                int scale) const {
    const int first = scale * bank_filters;
    const float* forecasts = &room_.forecasts[row][first];
    const auto weight = [&](int i) { return device::load(evidence_.weights + first + i); };
    // Measured from the heaviest filter's forecast, so that rounded weights cannot move a level.
    // The mean lies within eight deviations of that, so few digits of the variance are lost.
    const float base = forecasts[evidence_.scales[scale].heaviest];
    const auto apart = [&](int i) { return device::load(forecasts + i) - base; };
    const float offset = sum_over_filters(scale, [&](int i) { return weight(i) * apart(i); });

    const int rung = StepLadder::rung_below(step);
    const int below = StepLadder::count_at(rung);
    const float share = step == below
                            ? 0
                            : static_cast<float>(step - below) /
                                  static_cast<float>(StepLadder::count_at(rung + 1) - below);
    const float* lower = variances + rung * bank_filters + filter_of(first);
    const float squares = sum_over_filters(scale, [&](int i) {
      const Floats own =
          (1 - share) * device::load(lower + i) + share * device::load(lower + bank_filters + i);
      return weight(i) * apart(i) * apart(i) + device::load(evidence_.variances + first + i) * own;
    });
    const float variance = device::larger(squares - offset * offset, 0.0F);
    room_.means[scale][row] = base + offset;
    room_.variances[scale][row] = variance;
    if (step == 0) room_.first_variances[scale] = variance;
  }

  /// For the points from `first` on, among the blocks from step `begin` on.
  KOKKOS_FORCEINLINE_FUNCTION StepMoments moments_at(int scale, int first, int block, int begin,
                                                     int length) const {
    const auto row_of = [&](int i) {
      return device::smaller((first + i) / block, steps_at_once - 1);
    };
    const auto read = [&](const float* by_row) {
      return block == 1 ? device::load_widened(by_row + first)
                        : device::lanes_from<double>([&](int i) { return by_row[row_of(i)]; });
    };
    const Steps step = block == 1
                           ? steps_from(begin + first)
                           : device::lanes_from<double>([&](int i) { return begin + row_of(i); });
    const Steps mean = read(room_.means[scale]);
    const Steps variance = read(room_.variances[scale]);
    // The further a step lies beyond the length of the history, the more clearly a drift must
    // stand out from the doubt there, or a slope that chance gave would be carried on for ever.
    const Steps drifted = static_cast<double>(evidence_.scales[scale].drift) * step;
    const Steps reach = step * (1.0 / length);
    const Steps doubt = static_cast<double>(drift_doubt) * reach * reach * variance;
    return {doubt > 0 ? mean - drifted * (doubt / (doubt + drifted * drifted)) : mean,
            device::square_root(variance)};
  }

  /// A running mean of the scales' forecasts, so that scales which agree give exactly theirs.
  template <class MomentsOf>
  KOKKOS_FORCEINLINE_FUNCTION void blend_scales(const BankFrame& frame, int errors, Steps* blend,
                                                const MomentsOf& moments_of) const {
    EMMSP_UNROLL
    for (int i = 0; i <= knot_count; ++i) blend[i] = Steps{};
    double total = 0;
    for (int scale = 0; scale < frame.scales; ++scale) {
      if (!counts(scale)) continue;
      Steps own[knot_count + 1];
      forecast_on(scale, frame, moments_of(scale), errors, own);
      total += evidence_.scales[scale].share;
      const double share = evidence_.scales[scale].share / total;
      EMMSP_UNROLL
      for (int i = 0; i <= knot_count; ++i) blend[i] += share * (own[i] - blend[i]);
    }
  }

  /// Writes one scale's knots and then its mean, in the series' units.
  KOKKOS_FORCEINLINE_FUNCTION void forecast_on(int scale, const BankFrame& frame,
                                               const StepMoments& moments, int errors,
                                               Steps* values) const {
    const double heavy_share = 1 - evidence_.scales[scale].normal_share;
    const Steps noise =
        device::smaller(device::splat(std::sqrt(static_cast<double>(room_.first_variances[scale]))),
                        moments.deviation);
    const Steps noise_share = noise > 0 ? noise / moments.deviation : device::splat(1.0);
    const Steps heavy = heavy_share * scale_per_deviation * moments.deviation;
    const Steps normal = (1 - heavy_share) * moments.deviation *
                         (1 + walk_widening * (1 - noise_share * noise_share));
    EMMSP_UNROLL
    for (int knot = 0; knot < knot_count; ++knot)
      values[knot] =
          moments.mean + (heavy * knot_deviate(knot) + normal * knot_normal_deviate(knot));
    // Skewed noise lifts the mean above the median. Doubt about the level must not lift it further,
    // or a flat series would be forecast to grow.
    const Steps variance = noise * noise * (1.0 / BankEvidence::widening(errors));
    if (scale == plain_scale) {
      values[knot_count] = moments.mean;
      EMMSP_UNROLL
      for (int i = 0; i <= knot_count; ++i) values[i] = frame.from_plain(values[i]);
    } else if (scale == root_scale) {
      const double unit = 1 / frame.per_root_ratio();
      EMMSP_UNROLL
      for (int knot = 0; knot < knot_count; ++knot) {
        const Steps root = 1 + unit * values[knot];
        values[knot] = frame.from_cubed_ratio(root * root * root);
      }
      const Steps root = 1 + unit * moments.mean;
      values[knot_count] =
          frame.from_cubed_ratio(root * (root * root + 3 * variance * unit * unit));
    } else {
      const double unit = 1 / frame.per_log_ratio();
      EMMSP_UNROLL
      for (int knot = 0; knot < knot_count; ++knot) values[knot] *= unit;
      frame.from_log_ratios<knot_count>(values);
      values[knot_count] = values[median_knot] * (1 + variance * unit * unit / 2);
    }
  }

  const device::Team& team_;
  MixtureScratch& room_;
  BankEvidence& evidence_;
};

}  // namespace emmsp::fit
