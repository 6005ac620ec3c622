// All of the latest few hundred values. Low counts and rare sales say little about their rate each,
// so a short memory mistakes a quiet fortnight for a change.
#include "forecast/members/member.hpp"

#include <algorithm>

namespace emmsp::forecasting {

extern const Member long_run_member{
    .name = "long-run",
    .family = Model::automatic,
    .prior = long_run_prior,
    .can_forecast =
        [](const Job& job, const Target& target) {
          return target.origin > std::max(job.data.first_zero, fewest_recent_values) &&
                 !seasonality_of(job, target.origin).is_fine();
        },
    .forecast =
        [](Fitter& fitter, std::span<const Target> targets) {
          const auto request = [](const Job&, const Target& target) {
            return RecentRequest{target, 1, long_run_memory, most_recent_values};
          };
          fitter.ensemble_engine().write_phase_quantiles(requests_for(fitter, targets, request));
        }};

}  // namespace emmsp::forecasting
