#include "forecast/effects/extrapolation.hpp"

#include <algorithm>
#include <cmath>

namespace emmsp::forecasting {
namespace {

/// Of the effect, for each of the coding's units.
struct Slope {
  double mean = 0;
  double deviation = 0;

  [[nodiscard]] double strength() const { return deviation > 0 ? std::abs(mean) / deviation : 0; }
};

/// A factor's fitted response as it nears one of its bounds.
class ResponseAtBound {
 public:
  /// A change that `lasts` also reaches the steps beside it, through which a factor may act.
  ResponseAtBound(const Design& design, const Posterior& posterior, int factor, float bound,
                  float middle, bool lasts) {
    const int first = design.first_of(first_factor_term + factor);
    const int count = design.size_of(first_factor_term + factor);
    const auto row_at = [&](float value) -> VectorXd {
      StepState step;
      step.factors.resize(design.factors.size());
      StepState::OfFactor& state = step.factors[factor];
      state.next = state.smoothed = lasts ? value : 0;
      state.smoothed_days.fill(state.smoothed);
      state.values = {value, state.smoothed};
      VectorXf row(design.size());
      design.write_factors(step, row.data());
      return row.segment(first, count).cast<double>();
    };
    const VectorXd at_bound = row_at(bound);
    const VectorXd effects = posterior.effects.segment(first, count);
    const VectorXd rise = (at_bound - row_at(middle)) / (bound - middle);
    const double variance =
        rise.dot(product(posterior.covariance.block(first, first, count, count), rise));
    broad = {rise.dot(effects), std::sqrt(std::max(variance, 0.0))};
    const float step = (bound - middle) / 2;
    onward = (row_at(bound + step) - at_bound).dot(effects) / step;
  }

  /// The share of a distance past the bound that is to count. The last bends rest on a few rows, so
  /// they may flatten the broad slope, but never steepen it.
  [[nodiscard]] double share() const {
    if (broad.strength() <= least_slope_strength || broad.mean * onward <= 0) return 0;
    return (1 - std::pow(least_slope_strength / broad.strength(), 2)) *
           std::min(broad.mean / onward, 1.0);
  }

  Slope broad;        ///< From the middle of the range to the bound.
  double onward = 0;  ///< Past the bound, with all the bends.
};

/// For the far values that lie past one bound.
void extrapolate_side(Basis& basis, const Posterior& posterior, int f, bool is_above,
                      std::vector<double>& variances) {
  CodedFactor& factor = basis.factors[f];
  const auto is_on_side = [&](const CodedFactor::FarValue& far) {
    return (far.excess > 0) == is_above;
  };
  if (std::ranges::none_of(factor.far_values(), is_on_side)) return;
  const auto [lowest, highest] = factor.bounds();
  if (lowest == highest) return;
  const float bound = is_above ? highest : lowest;
  const ResponseAtBound sudden(basis.design, posterior, f, bound, (lowest + highest) / 2, false);
  const ResponseAtBound lasting(basis.design, posterior, f, bound, (lowest + highest) / 2, true);
  const ResponseAtBound& clearer =
      sudden.broad.strength() > lasting.broad.strength() ? sudden : lasting;
  const double share = clearer.share();
  const double own_slope = std::hypot(
      std::max(std::abs(sudden.broad.mean), std::abs(sudden.onward)), sudden.broad.deviation);
  const double later_slope = std::abs(lasting.broad.mean - sudden.broad.mean);
  const double longest = largest_extrapolation / std::max(std::abs(clearer.onward), 1 / farthest);
  const double most_unknown = largest_far_doubt / std::max(own_slope + later_slope, 1 / farthest);

  std::vector<double> deviations(variances.size() + 1);
  for (const CodedFactor::FarValue& far : factor.far_values()) {
    if (!is_on_side(far)) continue;
    const double moved = std::clamp(share * far.plausible, -longest, longest);
    factor.move(far.position, static_cast<float>(moved));
    const double unknown =
        std::min(std::hypot(doubt_of_extrapolated * moved, doubt_of_held * (far.excess - moved)),
                 most_unknown);
    const int index = far.position - basis.training.range.end;
    deviations[index] += own_slope * unknown;
    deviations[index + 1] += later_slope * unknown;
  }
  for (std::size_t i = 0; i < variances.size(); ++i) variances[i] += deviations[i] * deviations[i];
}

}  // namespace

std::vector<double> extrapolate_factors(Basis& basis, const Posterior& posterior) {
  std::vector<double> variances;
  for (int f = 0; f < std::ssize(basis.factors); ++f) {
    if (basis.factors[f].far_values().empty()) continue;
    variances.resize(basis.range.end - basis.training.range.end);
    for (const bool is_above : {false, true})
      extrapolate_side(basis, posterior, f, is_above, variances);
  }
  return variances;
}

}  // namespace emmsp::forecasting
