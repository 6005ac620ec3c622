#include "plan/estimates.hpp"

#include <algorithm>

#include "core/error_paths.hpp"
#include "core/knots.hpp"
#include "plan/extremes.hpp"

namespace emmsp::plan {
namespace {

/// Calls `visit(step, share)` for the steps of [first, end) that a run covers wholly or in part.
template <class Visit>
void for_each_step(const Run& run, std::int64_t first, std::int64_t end, const Visit& visit) {
  first = std::max(first, static_cast<std::int64_t>(std::floor(run.from)));
  end = std::min(end, static_cast<std::int64_t>(std::ceil(run.to)));
  for (std::int64_t step = first; step < end; ++step) {
    const auto start = static_cast<double>(step);
    visit(step, std::min(run.to, start + 1) - std::max(run.from, start));
  }
}

/// The same for the known values, as `visit(value, share)`.
template <class Visit>
void for_each_known(const Steps& steps, const Run& run, const Visit& visit) {
  for_each_step(run, -std::ssize(steps.history), 0, [&](std::int64_t step, double share) {
    if (const double value = steps.history.end()[step]; !std::isnan(value)) visit(value, share);
  });
}

Estimate sum_of(const Steps& steps, const Run& run, bool is_mean) {
  double past = 0, past_steps = 0;
  for_each_known(steps, run, [&](double value, double share) {
    past += share * value;
    past_steps += share;
  });
  Estimate sum = Estimate::known(past);
  DistributionSum terms{Distribution::exactly(past)};
  double coming_steps = 0;
  int count = 0, sparse = 0;
  for_each_step(run, 0, std::ssize(steps.coming), [&](std::int64_t step, double share) {
    const Estimate& one = steps.coming[step];
    if (std::isnan(one.point)) return;
    sum.point += share * one.point;
    sum.to_date += share * one.to_date;
    sum.actual += share * one.actual;
    sum.parts.resize(std::max(sum.parts.size(), one.parts.size()));
    for (std::size_t p = 0; p < one.parts.size(); ++p) sum.parts[p] += share * one.parts[p];
    terms.add(one.distribution.scaled(share));
    coming_steps += share;
    ++count;
    sparse += one.distribution.knots[1] <= one.distribution.lowest ? 1 : 0;
  });
  if (past_steps + coming_steps == 0) return {};
  Distribution& shape = sum.distribution =
      terms.total(count > 1 ? correlation_in_run(steps.correlations.data(), count) : 1);
  // As in the library, steps that often lie on their floor have skew enough of their own.
  if (count > 1 && 2 * sparse < count) shape_sum_of_steps(shape.knots.data(), count, shape.lowest);
  for (double& knot : shape.knots) knot = shape.within(knot);
  if (!is_mean) return sum;
  sum.scale(1 / (past_steps + coming_steps));
  sum.to_date = past / past_steps;
  return sum;
}

/// `sign` is 1 for the highest value, and -1 for the lowest.
Estimate extreme_of(const Steps& steps, const Run& run, double sign) {
  double past = NAN;
  for_each_known(steps, run, [&](double value, double) { past = std::fmax(past, sign * value); });
  std::vector<Distribution> terms;
  const Estimate* likeliest = nullptr;
  double actual = std::isnan(past) ? -INFINITY : past;
  for_each_step(run, 0, std::ssize(steps.coming), [&](std::int64_t step, double) {
    const Estimate& one = steps.coming[step];
    if (std::isnan(one.point)) return;
    terms.push_back(one.distribution.scaled(sign));
    if (likeliest == nullptr || sign * one.point > sign * likeliest->point) likeliest = &one;
    if (std::isnan(one.actual) || sign * one.actual > actual) actual = sign * one.actual;
  });
  if (likeliest == nullptr) return Estimate::known(sign * past);
  if (!std::isnan(past)) terms.push_back(Distribution::exactly(past));
  const Distribution extreme = highest_of(terms, steps.correlations).scaled(sign);
  return {extreme.median(), extreme, sign * past, sign * actual, likeliest->parts};
}

}  // namespace

void Estimate::scale(double factor, double offset) {
  for (double* figure : {&point, &to_date, &actual}) *figure = factor * *figure + offset;
  distribution = distribution.scaled(factor, offset);
  for (double& part : parts) part *= factor;
  if (factor < 0) bounds.clear();
  for (double& one : bounds) one = factor * one + offset;
}

// The rest of a step has the rest of its mean. Its spread shrinks less: in proportion as far as the
// error is in the level, and with the root as far as it is noise.
void Estimate::start_from(double booked, double share) {
  const double whole = actual, rest = 1 - share;
  scale(rest, booked);
  actual = whole;
  bounds.clear();
  if (rest == 0) return;
  Distribution& sum = distribution;
  for (double& knot : sum.knots)
    knot = sum.within(sum.mean + (knot - sum.mean) / std::sqrt(std::sqrt(rest)));
}

Estimate estimate_of(const Steps& steps, const Run& run, std::optional<Statistic> statistic) {
  if (run.from >= run.to) return {};
  if (statistic == Statistic::max) return extreme_of(steps, run, 1);
  if (statistic == Statistic::min) return extreme_of(steps, run, -1);
  if (statistic || run.from < 0) return sum_of(steps, run, statistic == Statistic::mean);
  const auto step = static_cast<std::size_t>(run.from);
  return step < steps.coming.size() ? steps.coming[step] : Estimate{};
}

}  // namespace emmsp::plan
