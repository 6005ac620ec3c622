// All of the latest few hundred values. Low counts and rare sales say little about their rate each,
// so a short memory mistakes a quiet fortnight for a change.
#include "forecast/members/member.hpp"

#include <algorithm>
#include "forecast/prepare/rhythm.hpp"

namespace emmsp::forecasting {

extern const Member long_run_member{
    .name = "long-run",
    .family = Model::automatic,
    .standing = long_run_standing,
    .can_forecast =
        [](const Job& job, const Target& target) {
          return target.origin > std::max(job.data.first_zero, fewest_recent_values) &&
                 !rhythm_of(job, target.origin).is_fine();
        },
    .forecast =
        [](Fitter& fitter, std::span<const Target> targets) {
          const auto request = [](const Job&, const Target& target) {
            return RecentRequest{target, 1, long_run_memory, most_recent_values};
          };
          fitter.board().post_phase_quantiles(requests_for(fitter, targets, request));
        }};

}  // namespace emmsp::forecasting
