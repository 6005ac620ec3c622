#include "plan/distribution.hpp"

#include <algorithm>

#include "core/knots.hpp"
#include "plan/parameters.hpp"

namespace emmsp::plan {
namespace {

// Student's t with four degrees of freedom has both of these in closed form.
static_assert(knot_degrees == 4);

double t_deviate(double probability) {
  const double root = std::sqrt(4 * probability * (1 - probability));
  const double size = 2 * std::sqrt(std::max(std::cos(std::acos(root) / 3) / root - 1, 0.0));
  return probability < 0.5 ? -size : size;
}

double t_probability(double deviate) {
  if (std::isinf(deviate)) return deviate < 0 ? 0 : 1;
  const double u = 2 * deviate / std::hypot(2.0, deviate);
  return 0.5 + 0.375 * u * (1 - u * u / 12);
}

/// Calls `visit(value, probability)` on points that stand for the stretches between the knots, and
/// for the two tails.
template <class Visit>
void for_each_stretch(const Distribution& of, double excess_of_top, const Visit& visit) {
  const auto tail = [&](int knot) {
    return std::clamp(of.median() + tail_reach * (of.knots[knot] - of.median()), of.lowest,
                      of.highest);
  };
  visit(tail(0), outer_probability);
  for (int knot = 0; knot < last_knot; ++knot) {
    visit(of.knots[knot] / 2 + of.knots[knot + 1] / 2,
          knot_probability(knot + 1) - knot_probability(knot));
  }
  visit(tail(last_knot) + excess_of_top / outer_probability, outer_probability);
}

/// The chance of the lowest value itself, as of a day without a sale.
double chance_on_floor(const Distribution& of) {
  if (of.lowest == of.highest) return 1;
  if (!std::isfinite(of.lowest)) return 0;
  const double near =
      of.lowest + floor_tolerance * (std::max(of.knots[last_knot], of.mean) - of.lowest);
  const auto count = static_cast<int>(std::ranges::upper_bound(of.knots, near) - of.knots.begin());
  if (count == 0) return 0;
  return (knot_probability(count - 1) + (count < knot_count ? knot_probability(count) : 1)) / 2;
}

}  // namespace

Distribution Distribution::exactly(double value) {
  Distribution exact{value, {}, value, value};
  exact.knots.fill(value);
  return exact;
}

double Distribution::quantile(double probability) const {
  for (int knot = 0; knot < knot_count; ++knot) {
    if (std::abs(probability - knot_probability(knot)) < 1e-12) return knots[knot];
  }
  return within(quantile_at(knots.data(), t_deviate(probability)));
}

double Distribution::chance_above(double value) const {
  if (std::isnan(value - mean)) return NAN;
  if (value < lowest || value >= highest) return value < lowest ? 1 : 0;
  const auto reached = static_cast<int>(std::ranges::upper_bound(knots, value) - knots.begin());
  const int low = reached == 0 ? 0 : reached == knot_count ? median_knot : reached - 1;
  const int high = reached == 0 ? median_knot : std::min(reached, last_knot);
  if (knots[high] == knots[low]) return reached == 0 ? 1 : 0;
  const double share = (value - knots[low]) / (knots[high] - knots[low]);
  return t_probability(-knot_deviate(low) - share * (knot_deviate(high) - knot_deviate(low)));
}

double Distribution::mean_of_knots() const {
  double offset = 0;
  for_each_stretch(*this, 0, [&](double value, double probability) {
    offset += probability * (value - median());
  });
  return median() + offset;
}

double Distribution::deviation() const {
  const double size = std::max(std::abs(knots[0] - mean), std::abs(knots[last_knot] - mean));
  if (!(size > 0)) return 0;
  // The mean of rare sales holds what is too rare for the knots.
  const bool is_sparse = knots[0] == median() && lowest == median();
  double variance = 0;
  for_each_stretch(*this, is_sparse ? std::max(mean - mean_of_knots(), 0.0) : 0,
                   [&](double value, double probability) {
                     variance += probability * ((value - mean) / size) * ((value - mean) / size);
                   });
  return size * std::sqrt(variance);
}

Distribution Distribution::scaled(double factor, double offset) const {
  if (factor == 0) return exactly(offset);
  Distribution result{factor * mean + offset, knots, factor * lowest + offset,
                      factor * highest + offset};
  for (double& knot : result.knots) knot = factor * knot + offset;
  if (factor > 0) return result;
  std::ranges::reverse(result.knots);
  std::swap(result.lowest, result.highest);
  return result;
}

void DistributionSum::add(const Distribution& term) {
  in_step.mean += term.mean;
  for (int knot = 0; knot < knot_count; ++knot) in_step.knots[knot] += term.knots[knot];
  in_step.lowest += term.lowest;
  in_step.highest += term.highest;
  const double deviation = term.deviation();
  deviations += deviation;
  variances += deviation * deviation;
  log_on_floor += std::log(chance_on_floor(term));
}

// The variance follows from the correlation. The shape is the terms' own where one of them
// dominates or all move together, and tends to the normal one as their errors average out.
Distribution DistributionSum::total(double correlation) const {
  const double independent = variances / deviations / deviations;
  if (!std::isnormal(independent)) return in_step;
  const double kept = std::sqrt(std::min(
      std::max(independent + correlation * (1 - independent), least_variance_share * independent),
      1.0));
  const double own_shape = std::sqrt(kept);
  const double on_floor = std::exp(log_on_floor);
  Distribution sum = in_step;
  for (int knot = 0; knot < knot_count; ++knot) {
    const double deviate = knot_normal_deviate(knot) * (knot % last_knot == 0 ? sum_tail_scale : 1);
    const double offset =
        own_shape * (in_step.knots[knot] - sum.mean) + (1 - own_shape) * deviations * deviate;
    // A few rare sales often add up to nothing, which a bound just above 0 would leave out.
    sum.knots[knot] =
        knot_probability(knot) < on_floor ? sum.lowest : sum.within(sum.mean + kept * offset);
  }
  return sum;
}

}  // namespace emmsp::plan
