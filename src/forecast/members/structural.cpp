// The structural members: the filter bank on the values themselves, and on the means of blocks of
// them, which lets it see much further back and ahead.
#include <algorithm>
#include <cmath>

#include "core/distribution.hpp"
#include "forecast/members/filters.hpp"
#include "forecast/members/member.hpp"
#include "forecast/members/phases.hpp"

namespace emmsp::forecasting {
namespace {

/// Where the bank starts if it is to read about `wanted` of `count` points. The start moves in long
/// strides, so that neighbouring origins have the same one and can share a pass.
int first_read(int count, int wanted) {
  const int stride = wanted / 2;
  return std::max(count - (wanted - stride / 2), 0) / stride * stride;
}

/// A long gap may leave too few real values to learn from. The bank then starts further back.
int first_value_read(const Prepared& data, int origin, int wanted) {
  int start = first_read(origin, wanted);
  if (data.filled.empty()) return start;
  const auto real_from = [&](int first) {
    return std::count(data.filled.begin() + first, data.filled.begin() + origin, 0);
  };
  for (int earlier = start - wanted / 2; earlier >= std::max(origin - most_bank_points, 0) &&
                                         real_from(start) < wanted / points_per_real_value;
       earlier -= wanted / 2) {
    start = earlier;
  }
  while (data.is_filled(start)) ++start;
  return start;
}

/// The points in a block of the coarse member, or 1 if it has no use.
int block_of(const Seasonality& seasonality, int horizon) {
  if (seasonality.is_fine()) return seasonality.period;
  if (horizon <= longest_plain_horizon) return 1;
  const int block = (horizon + blocks_in_horizon - 1) / blocks_in_horizon;
  const int period =
      seasonality.period <= horizon / periods_for_whole_blocks ? seasonality.period : 1;
  return (block + period - 1) / period * period;
}

bool has_blocks(const Job& job, const Target& target) {
  const int block = block_of(seasonality_of(job, target.origin), target.horizon);
  return block > 1 && target.origin / block >= fewest_blocks;
}

/// The coarse member knows the second period, and the cycles that repeat within its blocks.
bool blocks_miss_a_cycle(const Seasonality& seasonality, int horizon) {
  const auto is_missed = [&](const Cycle& cycle) {
    return cycle.harmonics > 0 && std::fmod(block_of(seasonality, horizon), cycle.length) != 0;
  };
  return !seasonality.is_fine() &&
         (is_missed(seasonality.cycles.of[0]) || is_missed(seasonality.cycles.of[1]));
}

/// At very long horizons the coarse member does as well and costs less, unless a cycle must
/// be followed point by point.
bool suits_fine_bank(const Job& job, const Target& target) {
  const Seasonality seasonality = seasonality_of(job, target.origin);
  const int horizon = target.horizon;
  return horizon <= longest_bank_horizon || !has_blocks(job, target) ||
         blocks_miss_a_cycle(seasonality, horizon);
}

BankRequest bank_on_values(const Job& job, const Target& target) {
  const Seasonality seasonality = seasonality_of(job, target.origin);
  const int start = first_value_read(job.data, target.origin, seasonality.bank_points);
  return {target, seasonality.cycles, start, 1,
          std::max(2 * seasonality.period, shortest_shift_reach)};
}

BankRequest bank_on_blocks(const Job& job, const Target& target) {
  const Seasonality seasonality = seasonality_of(job, target.origin);
  const int block = block_of(seasonality, target.horizon);
  const int turn = seasonality.second_period / block;
  const int start = target.origin % block + block * first_read(target.origin / block, blocks_read);
  return {target, {{{1.0 * turn, std::min(turn / 2, harmonics_of_long_cycle)}}}, start, block};
}

RecentRequest shape_of_latest_blocks(const Job& job, const Target& target) {
  const int block = block_of(seasonality_of(job, target.origin), target.horizon);
  RecentRequest request =
      same_time_of_day(target, block, period_memory, block / period_per_sharp_blur);
  request.block = block;
  return request;
}

/// A Sunday's shape from earlier Sundays.
RecentRequest shape_of_like_blocks(const Job& job, const Target& target) {
  const Seasonality seasonality = seasonality_of(job, target.origin);
  RecentRequest request = same_time_of_day(target, seasonality.second_period, period_memory,
                                           seasonality.period / period_per_sharp_blur);
  request.block = seasonality.period;
  return request;
}

bool has_three_long_cycles(const Job& job, const Target& target) {
  const Seasonality seasonality = seasonality_of(job, target.origin);
  return seasonality.is_fine() && target.origin / cycles_for_own_shape >= seasonality.second_period;
}

void forecast_values(Fitter& fitter, std::span<const Target> targets) {
  fitter.ensemble_engine().write_filter_bank(requests_for(fitter, targets, bank_on_values),
                                             bank_of_filters());
}

template <RecentRequest (*shape)(const Job&, const Target&)>
void forecast_blocks(Fitter& fitter, std::span<const Target> targets) {
  fitter.ensemble_engine().write_filter_bank(requests_for(fitter, targets, bank_on_blocks),
                                             bank_of_filters());
  fitter.ensemble_engine().write_phase_quantiles(requests_for(fitter, targets, shape));
}

}  // namespace

extern const Member structural_member{"structural", Model::structural, structural_prior,
                                      suits_fine_bank, forecast_values};
extern const Member coarse_member{"coarse", Model::structural, coarse_prior, has_blocks,
                                  forecast_blocks<shape_of_latest_blocks>};
extern const Member coarse_cycle_member{"coarse-cycle", Model::structural, coarse_prior,
                                        has_three_long_cycles,
                                        forecast_blocks<shape_of_like_blocks>};

}  // namespace emmsp::forecasting
