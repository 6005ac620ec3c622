// The last value, as a random walk. It is hard to beat on the prices of traded assets.
#include "forecast/members/member.hpp"

namespace emmsp::forecasting {

extern const Member last_member{
    .name = "last",
    .family = Model::automatic,
    .standing = {.prior = -2, .per_cycles = 0.7, .mean_prior = -5},
    .can_forecast = [](const Job& job, int n) { return n >= 3 * job.recipe.horizon() + 6; },
    .forecast = [](Fitter& fitter,
                   std::span<const Target> targets) { fitter.board().post_random_walks(targets); }};

}  // namespace emmsp::forecasting
