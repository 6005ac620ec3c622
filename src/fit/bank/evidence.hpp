// What a pass says for each filter and each scale: their weights, and what they make of the latest
// errors.
#pragma once

#include "device/lane_math.hpp"
#include "device/order_statistics.hpp"
#include "fit/bank/pass.hpp"

namespace emmsp::fit {

/// Calls `visit(i)` with the first of each group of lanes among a scale's filters.
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_filter(int scale, const Visit& visit) {
  // Fixed lengths let a CPU's compiler unroll these, which are only a few vectors long.
  for (int i = 0; i < log_filters; i += float_lanes) visit(i);
  if (scale == log_scale) return;
  for (int i = log_filters; i < bank_filters; i += float_lanes) visit(i);
}

template <class Term>
KOKKOS_FORCEINLINE_FUNCTION float sum_over_filters(int scale, const Term& term) {
  Floats sums{};
  for_each_filter(scale, [&](int i) { sums += term(i); });
  return device::sum_of_lanes<float>(sums);
}

/// It lives in a team's scratch.
struct BankEvidence {
  /// One scale's filters, taken together.
  struct OfScale {
    double log_evidence;
    double share;
    float drift;
    float normal_share;  ///< From 0 for errors with the knots' heavy tails, to 1 for normal ones.
    float shift_belief;
    int shift_time;
    int heaviest;  ///< The place of the filter with the most weight.
  };

  float weights[bank_tracks];      ///< They add up to 1 on each scale. At first, log likelihoods.
  float variances[bank_tracks];    ///< Of each track's errors, relative to its filter's, weighted.
  float shift_times[bank_tracks];  ///< Negative unless the track has just seen a shift.
  float far_errors[bank_tracks];   ///< The latest error, where it ends a run of large ones.
  float
      jumped[bank_tracks];  ///< 1 if the track jumped at the second error of that run, and else 0.
  float drifts[bank_tracks];
  float flatness[bank_tracks];  ///< The errors' squared mean size over their mean loss.
  OfScale scales[most_scales];

  /// Few errors say little about the scale, so the variances are widened by this.
  KOKKOS_FUNCTION static float widening(int errors) {
    return 1 + few_errors_widening / (static_cast<float>(errors) + few_errors_offset);
  }

  KOKKOS_FORCEINLINE_FUNCTION void find(const device::Team& team, BankPass& pass, int shift_reach) {
    // The filters are only rough models, so a long history must not make one of them certain.
    const float temper = 1 / (1 + static_cast<float>(pass.errors) / most_effective_errors);
    team.team_barrier();
    judge_tracks(pass, temper, shift_reach);
    team.team_barrier();
    device::for_each(team, pass.frame.scales,
                     [&](int scale) { weigh_filters(scale, pass.errors); });
    team.team_barrier();
    if (team.team_rank() == 0) weigh_scales(pass, temper);
    team.team_barrier();
  }

  /// Says whether the level has shifted, or may have.
  KOKKOS_FUNCTION void write_header(const BankFrame& frame, const BankPoints& source,
                                    Slot slot) const {
    double belief = 0;
    int surest = 0;
    const auto belief_of = [&](int scale) {
      return scales[scale].share * scales[scale].shift_belief;
    };
    for (int scale = 0; scale < frame.scales; ++scale) {
      belief += belief_of(scale);
      if (belief_of(scale) > belief_of(surest)) surest = scale;
    }
    // Two errors are too few to be sure of a shift, even where the likeliest filter has jumped. The
    // medians lie as far toward the new level as such filters have weight.
    double undecided = 0;
    double moved = 0;
    for (int scale = 0; scale < frame.scales; ++scale) {
      const float own = undecided_on(scale);
      if (own <= least_undecided_share) continue;
      undecided += scales[scale].share;
      moved += scales[scale].share * device::smaller(mean_on(scale, jumped) + (1 - own), 1.0F);
    }
    double to_old = 0;
    double to_new = 0;
    const float in_units = undecided_on(plain_scale);
    if (undecided > least_undecided_share && in_units > least_undecided_share) {
      const double shift = mean_on(plain_scale, far_errors) / in_units * frame.unit;
      to_old = -moved / undecided * shift;
      to_new = shift + to_old;
    }
    slot.set_header(true, device::smaller(belief_per_weight * belief, 1.0),
                    source.start + scales[surest].shift_time * source.block,
                    device::smaller(to_old, to_new), device::larger(to_old, to_new));
  }

 private:
  /// The weighted mean of an array of the tracks.
  KOKKOS_FORCEINLINE_FUNCTION float mean_on(int scale, const float* values) const {
    const int first = scale * bank_filters;
    return sum_over_filters(scale, [&](int i) {
      return device::load(weights + first + i) * device::load(values + first + i);
    });
  }

  /// The weight of the filters that have just seen a run of large errors.
  KOKKOS_FORCEINLINE_FUNCTION float undecided_on(int scale) const {
    const int first = scale * bank_filters;
    return sum_over_filters(scale, [&](int i) {
      return device::load(far_errors + first + i) != 0 ? device::load(weights + first + i)
                                                       : Floats{};
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void judge_tracks(BankPass& pass, float temper, int reach) {
    const auto errors = static_cast<float>(pass.errors);
    const float count = device::larger(errors, 1.0F);
    pass.for_each_group([&](const Tracks& tracks, int first) {
      // The likelihood with the best overall scale put in.
      const Floats loss = tracks.loss + least_loss;

      device::store(weights + first,
                    device::load(pass.rates.prior + filter_of(first)) -
                        temper / 2 * (errors * device::logarithm(loss) + tracks.log_variances));
      const Floats variance =
          tracks.recent_loss / device::larger(pass.memory, 1.0F) + tracks.loss / count;
      device::store(variances + first, widening(pass.errors) / 2 * variance);
      device::store(flatness + first, tracks.sizes / count * tracks.sizes / loss);
      device::store(drifts + first, tracks.states.of[drift_state]);
      const Floats has_jumped = tracks.shift_time == static_cast<float>(pass.time - 2)
                                    ? device::smaller(tracks.shifts, Floats{} + 1)
                                    : Floats{};
      device::store(jumped + first, has_jumped);
      device::store(far_errors + first, device::magnitude(tracks.streak) + 2 * has_jumped > 1
                                            ? tracks.far_error
                                            : Floats{});
      // Only a large, recent and rare shift counts.
      const Floats none = device::splat(-1.0F);
      Floats time =
          tracks.shift_time >= static_cast<float>(pass.time - reach) ? tracks.shift_time : none;
      time = tracks.shift_excess > 0 ? time : none;
      device::store(shift_times + first, tracks.shifts <= most_shifts ? time : none);
    });
  }

  KOKKOS_FUNCTION void weigh_filters(int scale, int errors) {
    const int first = scale * bank_filters;
    float* own = weights + first;
    Floats bests = device::load(own);
    for_each_filter(scale, [&](int i) { bests = device::larger(bests, device::load(own + i)); });
    const auto best = device::largest_lane<float>(bests);
    Floats places{};
    const float total = sum_over_filters(scale, [&](int i) {
      const Floats below_best = device::load(own + i) - best;
      places = below_best == 0 ? static_cast<float>(i) + device::lane_numbers<float>() : places;
      const Floats weight =
          below_best > -negligible_log_odds ? device::exponential(below_best) : Floats{};
      device::store(own + i, weight);
      return weight;
    });
    OfScale found{best + std::log(total),
                  0,
                  0,
                  0,
                  0,
                  0,
                  static_cast<int>(device::largest_lane<float>(places))};
    found.shift_belief = sum_over_filters(scale, [&](int i) {
      const Floats weight = device::load(own + i) * (1 / total);
      device::store(own + i, weight);
      device::store(variances + first + i, weight * device::load(variances + first + i));
      return device::load(shift_times + first + i) < 0 ? Floats{} : weight;
    });
    found.drift = mean_on(scale, drifts);
    const float seen =
        (mean_on(scale, flatness) - heavy_flatness) / (normal_flatness - heavy_flatness);
    const float trust =
        static_cast<float>(errors) / (static_cast<float>(errors) + prior_tail_errors);
    found.normal_share = device::larger(0.0F, device::smaller(trust * seen, 1.0F));
    float heaviest = 0;
    for (int i = 0; found.shift_belief > 0 && i < filters_on(scale); ++i) {
      if (shift_times[first + i] < 0 || own[i] <= heaviest) continue;
      found.shift_time = static_cast<int>(shift_times[first + i]);
      heaviest = own[i];
    }
    scales[scale] = found;
  }

  /// Logarithms also fit well wherever the noise grows with the level, but growth that has wandered
  /// seldom goes on compounding. So they count only as far as their drift outruns all else.
  KOKKOS_FORCEINLINE_FUNCTION double log_odds_of_compounding(const BankPass& pass) const {
    constexpr int first = log_scale * bank_filters;
    const float steady = sum_over_filters(log_scale, [&](int i) {
      const Floats weight = device::load(weights + first + i);
      const Floats drifted = steps_for_steadiness * device::load(drifts + first + i);
      const Floats growth = weight * drifted * drifted;
      const Floats wander = device::load(variances + first + i) *
                            device::load(pass.rates.wander + filter_of(first) + i);
      return growth > steady_deviations * steady_deviations * wander ? weight : Floats{};
    });
    return steady < least_steady_share ? -device::infinity : std::log(steady);
  }

  /// A scale's stretch puts its likelihood on the plain scale.
  KOKKOS_FORCEINLINE_FUNCTION void weigh_scales(const BankPass& pass, float temper) {
    double best = 0;
    EMMSP_UNROLL
    for (int scale = 0; scale < most_scales; ++scale) {
      if (scale >= pass.frame.scales) continue;
      const double log_odds = scales[scale].log_evidence + temper * pass.log_stretch[scale] -
                              scales[plain_scale].log_evidence;
      scales[scale].share =
          scale_odds_share * log_odds + (scale == log_scale ? log_odds_of_compounding(pass) : 0);
      best = device::larger(best, scales[scale].share);
    }
    double total = 0;
    for (int scale = 0; scale < pass.frame.scales; ++scale) {
      const double odds = std::exp(scales[scale].share - best);
      total += scales[scale].share = odds > negligible_scale_odds ? odds : 0;
    }
    for (int scale = 0; scale < pass.frame.scales; ++scale) scales[scale].share /= total;
  }
};

}  // namespace emmsp::fit
