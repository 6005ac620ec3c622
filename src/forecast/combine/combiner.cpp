#include "forecast/combine/combiner.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace emmsp::forecasting {
namespace {

constexpr std::size_t fewest_trials = 4;

}  // namespace

/// The mean of the members that have a forecast, weighted by their votes.
const double* Combiner::mean_of_members(const Job& job, const FitTable& table, int n,
                                        std::size_t slot) {
  const auto members = members_of(job.recipe);
  if (members.size() == 1) return table.values(n);
  const std::size_t width = fit_width(job.recipe);
  means_.resize((most_trials + 1) * width);
  double* mean = &means_[slot * width];
  int votes_so_far = 0;
  for (std::size_t m = 0; m < members.size(); ++m) {
    if ((table.forecasters(n) >> m & 1U) == 0) continue;
    const double* fit = table.values(n) + m * width;
    const int votes = members[m]->votes(job.recipe, n);
    const double share = static_cast<double>(votes) / (votes_so_far + votes);
    if (votes_so_far == 0) std::copy_n(fit, width, mean);
    for (std::size_t i = 0; votes_so_far > 0 && i < width; ++i)
      mean[i] += share * (fit[i] - mean[i]);
    votes_so_far += votes;
  }
  return mean;
}

void Combiner::gather_trials(const Job& job, const FitTable& table, int n) {
  const bool is_automatic = job.recipe.is_automatic();
  const Prepared& data = job.data;
  std::array<int, most_trials> storage;
  for (const int t : list_trials(job, n, storage)) {
    if (is_automatic && table.forecasters(t) == 0) continue;
    Trial& trial = trials_.emplace_back();
    trial.forecast = mean_of_members(job, table, t, trials_.size());
    trial.actual = &data.values[t];
    if (is_automatic) trial.spread = trial.forecast + job.recipe.horizon();
    if (!data.filled.empty()) trial.filled = &data.filled[t];
  }
}

/// Where the trials did not vouch for the members' mean `own`, blends a naive forecast in. Returns
/// the weight of the last value.
double Combiner::guard(const Job& job, int n, const double* own, Predicted& out) {
  const std::span<double> values = out.values();
  if (trials_.empty()) {
    out.is_averaged = true;
    repeat_history(job, n, values);
    for (int h = 0; h < out.horizon; ++h) values[h] = (values[h] + own[h]) / 2;
    return 0;
  }
  const double weight = guard_weight(trials_, out.horizon);
  for (double& value : values) value += weight * (job.data.values[n - 1] - value);
  return weight;
}

/// Leaves the half-widths where the upper bounds will be.
void Combiner::find_half_widths(const Job& job, int n, const double* own, double guard,
                                Predicted& out) {
  const bool has_trials = trials_.size() >= fewest_trials;
  if (has_trials) {
    const double* spread = job.recipe.is_automatic() ? own + out.horizon : nullptr;
    errors_.pool(trials_, {out.horizon, guard, spread, std::max(1e-9 * out.range, 1e-280),
                           n < 100 * job.recipe.period_at(n)});
  }
  // A few trials without error may be luck, so a series that has varied still gets some width.
  const bool may_be_luck =
      has_trials && errors_.are_all_zero() && out.range > 0 && trials_.size() < most_trials;
  std::optional<NaiveErrors> naive;
  for (std::size_t level = 0; level < options_.levels.size(); ++level) {
    const auto widths = out.upper().subspan(level * out.horizon, out.horizon);
    if (!has_trials) std::fill(widths.begin(), widths.end(), 0.0);
    if (has_trials && errors_.half_widths(options_.levels[level], widths) && !may_be_luck) continue;
    if (!naive) naive.emplace(job.data, job.recipe, n);
    if (naive->variance == 0 && !has_trials) {
      // With no errors to measure, the series' range sets the width. If the series has been flat
      // since its leading zeros, the step up from them does.
      const double range = out.range == 0 && job.data.starts_late ? job.data.values[0] : out.range;
      naive->variance = range * range / n;
    }
    naive->widen(student_.at(level, naive->degrees), widths);
    out.has_naive_intervals = !may_be_luck || naive->variance > 0;
  }
}

void Combiner::predict(const Job& job, Predicted& out) {
  const int n = job.known_at(out.origin);
  if (n <= 0) {  // All that this origin knows is zeros.
    std::fill(out.columns.begin(), out.columns.end(), 0.0);
    return job.data.publish(out.columns, n, options_.floor);
  }
  const bool can_fit = job.recipe.can_fit(n);
  const bool is_automatic = job.recipe.is_automatic();
  out.has_stand_in = !can_fit || out.table->forecasters(n) == 0;
  trials_.clear();
  double weight = 0;
  const double* own = nullptr;
  if (!can_fit || (is_automatic && out.has_stand_in)) {
    repeat_history(job, n, out.values());
  } else {
    own = mean_of_members(job, *out.table, n, 0);
    std::copy_n(own, out.horizon, out.columns.begin());
    if (out.table->has_trials()) gather_trials(job, *out.table, n);
    if (is_automatic) weight = guard(job, n, own, out);
  }

  if (!options_.levels.empty()) find_half_widths(job, n, own, weight, out);
  const std::span<const double> values = out.values();
  const std::span<double> lower = out.lower();
  const std::span<double> upper = out.upper();
  for (std::size_t first = 0; first < upper.size(); first += values.size()) {
    for (std::size_t h = 0; h < values.size(); ++h) {
      lower[first + h] = values[h] - upper[first + h];
      upper[first + h] += values[h];
    }
  }
  job.data.publish(out.columns, n, options_.floor);
}

}  // namespace emmsp::forecasting
