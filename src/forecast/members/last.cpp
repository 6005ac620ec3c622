// The last value, as a random walk. It is hard to beat on the prices of traded assets.
#include "forecast/members/member.hpp"

namespace emmsp::forecasting {

extern const Member last_member{
    .name = "last",
    .family = Model::automatic,
    .prior = last_prior,
    .can_forecast = [](const Job&,
                       const Target& target) { return target.origin >= values_for_walk; },
    .forecast =
        [](Fitter& fitter, std::span<const Target> targets) {
          fitter.ensemble_engine().write_random_walks(targets);
        }};

}  // namespace emmsp::forecasting
