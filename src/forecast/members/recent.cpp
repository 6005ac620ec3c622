// The recent-value members. They assume no shape for the distribution, which suits counts and
// skewed or spiky data.
#include "forecast/members/member.hpp"
#include "forecast/members/phases.hpp"
#include "forecast/prepare/rhythm.hpp"

namespace emmsp::forecasting {
namespace {

/// How far back the third-latest value other than 0 lies, or the earliest if there are fewer. Rare
/// sales need a memory long enough to hold a few.
int span_of_latest_sales(const Job& job, int n) {
  int span = 0;
  for (int back = 1, found = 0; back <= std::min(n, most_recent_values) && found < 3; ++back) {
    if (job.data.values[n - back] == 0) continue;
    span = back;
    ++found;
  }
  return span;
}

RecentRequest all_phases(const Job& job, const Target& target) {
  const bool is_fine = rhythm_of(job, target.origin).is_fine();
  const double memory = is_fine ? 12 : 0.75 * std::max(target.horizon, 12);
  return same_phase(target, 1, std::max(memory, span_of_latest_sales(job, target.origin) / 2.0), 0);
}

RecentRequest phases_of_period(const Job& job, const Target& target) {
  const Rhythm rhythm = rhythm_of(job, target.origin);
  return (rhythm.is_fine() ? same_time_of_day : same_phase)(target, rhythm.period, 8,
                                                            rhythm.period / 24);
}

/// Without a longer cycle, it is the period again with a shorter memory.
RecentRequest phases_of_longer_cycle(const Job& job, const Target& target) {
  const Rhythm rhythm = rhythm_of(job, target.origin);
  if (rhythm.is_fine())
    return same_time_of_day(target, rhythm.second_period, 4, rhythm.period / 48);
  if (rhythm.year != 0) return same_phase(target, rhythm.year, 4, rhythm.period);
  return same_phase(target, rhythm.period, 3, rhythm.period > 4 ? 1 : 0);
}

template <RecentRequest (*request)(const Job&, const Target&)>
constexpr Member phase_member(std::string_view name, Standing standing) {
  const auto has_two_cycles = [](const Job& job, int n) {
    return n >= std::max(2 * request(job, {0, n, job.recipe.horizon()}).period, 3);
  };
  const auto forecast = [](Fitter& fitter, std::span<const Target> targets) {
    fitter.board().post_phase_quantiles(requests_for(fitter, targets, request));
  };
  return {name, Model::automatic, standing, has_two_cycles, forecast};
}

}  // namespace

extern const Member recent_member =
    phase_member<all_phases>("recent", {.prior = -1.7, .per_cycles = -0.6, .when_sparse = 0.5});
extern const Member cycle_member =
    phase_member<phases_of_period>("cycle", {.prior = -1.6, .per_cycles = 0.6, .mean_prior = -0.5});
extern const Member long_cycle_member = phase_member<phases_of_longer_cycle>(
    "long-cycle", {.prior = -0.9, .per_cycles = 0.8, .mean_prior = -2});

}  // namespace emmsp::forecasting
