// The recent-value members. They assume no shape for the distribution, which suits counts and
// skewed or spiky data.
#include "forecast/members/member.hpp"
#include "forecast/members/phases.hpp"

namespace emmsp::forecasting {
namespace {

/// How far back the latest few values other than 0 reach.
int span_of_latest_sales(const Job& job, int n) {
  int span = 0;
  for (int back = 1, found = 0; back <= std::min(n, most_recent_values) && found < sales_remembered;
       ++back) {
    if (job.data.values[n - back] == 0) continue;
    span = back;
    ++found;
  }
  return span;
}

RecentRequest all_phases(const Job& job, const Target& target) {
  const bool is_fine = seasonality_of(job, target.origin).is_fine();
  const double memory = is_fine
                            ? sub_daily_memory
                            : memory_per_step * std::max(target.horizon, shortest_memory_horizon);
  return same_phase(target, 1, std::max(memory, span_of_latest_sales(job, target.origin) / 2.0), 0);
}

RecentRequest phases_of_period(const Job& job, const Target& target) {
  const Seasonality seasonality = seasonality_of(job, target.origin);
  return (seasonality.is_fine() ? same_time_of_day : same_phase)(
      target, seasonality.period, period_memory, seasonality.period / period_per_blur);
}

/// Without a longer cycle, it is the period again with a shorter memory.
RecentRequest phases_of_longer_cycle(const Job& job, const Target& target) {
  const Seasonality seasonality = seasonality_of(job, target.origin);
  if (seasonality.is_fine())
    return same_time_of_day(target, seasonality.second_period, long_cycle_memory,
                            seasonality.period / period_per_sharp_blur);
  if (seasonality.year != 0)
    return same_phase(target, seasonality.year, long_cycle_memory, seasonality.period);
  return same_phase(target, seasonality.period, long_cycle_memory, 0);
}

template <RecentRequest (*request)(const Job&, const Target&)>
constexpr Member phase_member(std::string_view name, MemberPrior prior) {
  const auto has_enough = [](const Job& job, const Target& target) {
    const int period = request(job, target).period;
    // The trials of a series with two years of months have seen only one, and must judge `cycle`
    // too.
    const bool needs_one =
        request == phases_of_period && !seasonality_of(job, target.origin).is_fine();
    return target.origin >= std::max(needs_one ? period + 1 : 2 * period, fewest_recent_values);
  };
  const auto forecast = [](Fitter& fitter, std::span<const Target> targets) {
    fitter.ensemble_engine().write_phase_quantiles(requests_for(fitter, targets, request));
  };
  return {name, Model::automatic, prior, has_enough, forecast};
}

}  // namespace

extern const Member recent_member = phase_member<all_phases>("recent", recent_prior);
extern const Member cycle_member = phase_member<phases_of_period>("cycle", cycle_prior);
extern const Member long_cycle_member =
    phase_member<phases_of_longer_cycle>("long-cycle", long_cycle_prior);

}  // namespace emmsp::forecasting
