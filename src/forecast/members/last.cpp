// The last value, as a random walk. It is hard to beat on the prices of traded assets.
#include <algorithm>

#include "forecast/members/member.hpp"

namespace emmsp::forecasting {

extern const Member last_member{
    .name = "last",
    .family = Model::automatic,
    .prior = last_prior,
    .can_forecast =
        [](const Job&, const Target& target) {
          const int longest = std::max(target.origin, longest_bank_horizon);
          return target.origin >= values_for_walk && target.horizon <= longest;
        },
    .forecast =
        [](Fitter& fitter, std::span<const Target> targets) {
          fitter.ensemble_engine().write_random_walks(targets);
        }};

}  // namespace emmsp::forecasting
