// The same date in earlier years. The other members smooth the year, so only this one has the sharp
// edges of a product that is sold for a few weeks.

#include "calendar/stamp.hpp"
#include "forecast/members/member.hpp"
#include "forecast/members/phases.hpp"

namespace emmsp::forecasting {
namespace {

/// Among the prepared values of a daily series.
int position_of_a_leap_day(const Job& job) {
  constexpr int first_leap_day = 2 * 365 + 31 + 28;  // 29 February 1972, from the start of 1970.
  return first_leap_day - static_cast<int>(calendar::floor_div(job.input.time_at(job.data.offset),
                                                               calendar::one_day));
}

RecentRequest same_date(const Job& job, const Target& target) {
  const int year = seasonality_of(job, target.origin).exact_year;
  RecentRequest request = same_phase(target, year, long_cycle_memory, 0);
  if (year == static_cast<int>(days_in_year) && job.input.has_times())
    request.leap_day = position_of_a_leap_day(job);
  return request;
}

}  // namespace

extern const Member year_ago_member{
    .name = "year-ago",
    .family = Model::automatic,
    .prior = year_ago_prior,
    .can_forecast =
        [](const Job& job, const Target& target) {
          const int year = seasonality_of(job, target.origin).exact_year;
          return year != 0 && target.origin > years_for_year_ago * year;
        },
    .forecast =
        [](Fitter& fitter, std::span<const Target> targets) {
          fitter.ensemble_engine().write_phase_quantiles(requests_for(fitter, targets, same_date));
        }};

}  // namespace emmsp::forecasting
