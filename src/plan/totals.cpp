#include "plan/totals.hpp"

#include <algorithm>
#include <bit>

#include "plan/correlation.hpp"
#include "plan/residuals.hpp"

namespace emmsp::plan {
namespace {

/// A cell of a contribution, before its parts.
struct CellSums {
  double members = 0;
  double point = 0;
  double to_date = 0;
  double actual = 0;    ///< A series' forecast stands in where its own is missing.
  double size = 0;      ///< Of the points, without their signs.
  double unscored = 0;  ///< The same for the series whose actual value is missing.
  double scored = 0;    ///< Counts the others.
  DistributionSum terms{};
};
using CellNumbers = std::array<double, sizeof(CellSums) / sizeof(double)>;
constexpr std::size_t cell_numbers = std::tuple_size_v<CellNumbers>;

CellSums sums_at(std::span<const double> place) {
  CellNumbers numbers{};
  std::copy_n(place.begin(), cell_numbers, numbers.begin());
  return std::bit_cast<CellSums>(numbers);
}

/// A total's actual value counts as known while its missing series make up no more than this.
constexpr double most_unscored_share = 0.1;

}  // namespace

ContributionLayout::ContributionLayout(const StepAxis& shared, std::vector<Run> runs,
                                       std::optional<Statistic> statistic, std::size_t cases,
                                       std::size_t parts)
    : axis_(shared), runs_(std::move(runs)), statistic_(statistic), cases_(cases), parts_(parts) {
  double from = INFINITY, to = -INFINITY;
  for (const Run& run : runs_) {
    if (run.from < run.to) from = std::min(from, run.from), to = std::max(to, run.to);
  }
  if (from < to && is_extreme(statistic)) {
    steps_ = step_runs(shared, static_cast<std::int64_t>(std::floor(from)),
                       static_cast<std::int64_t>(std::ceil(to)));
  }
  std::size_t coming = 0;
  for (const Run& cell : cells()) {
    const std::size_t reach = cell.is_past() ? 0 : std::bit_width(coming++);
    reach_of_cell_.push_back(reach);
    if (cell.is_past() || reach < reaches_.size()) continue;
    const double first = std::max(cell.from, 0.0);
    reaches_.push_back(
        {static_cast<int>(first), std::max(static_cast<int>(std::lround(cell.to - first)), 1)});
  }
  if (to <= 0) return;
  window_ = std::min<std::int64_t>(error_window(shared.timeline(), static_cast<int>(std::ceil(to))),
                                   shared.origin());
}

std::size_t ContributionLayout::cell_size() const { return cell_numbers + parts_; }

std::size_t ContributionLayout::start_of_case(std::size_t number) const {
  return window_ + 2 * reaches_.size() + number * cells().size() * cell_size();
}

std::size_t ContributionLayout::size() const { return start_of_case(cases_); }

void ContributionLayout::put_residuals(std::span<const double> residuals, const StepAxis& own,
                                       std::span<double> out) const {
  if (residuals.empty() || window_ == 0) return;
  const bool is_shifted = have_same_steps(axis_.timeline(), own.timeline());
  const std::int64_t behind = steps_behind(axis_, own);
  for (std::int64_t back = 1; back <= static_cast<std::int64_t>(window_); ++back) {
    const std::int64_t step =
        is_shifted ? behind - back : std::llround(own.place_of(axis_.start_of(-back)));
    if (-step > std::ssize(residuals)) break;
    out[window_ - back] = residuals.end()[std::min<std::int64_t>(step, -1)];
  }
  const LevelErrors errors(out.first(window_));
  double of_level = 0, of_model = 0;
  for (std::size_t r = 0; r < reaches_.size(); ++r)
    out[window_ + 2 * r] = errors.of_run(reaches_[r].first, reaches_[r].count);
  for (std::size_t c = 0; c < cells().size(); ++c) {
    if (cells()[c].is_past()) continue;
    of_level += out[window_ + 2 * reach_of_cell_[c]];
    of_model += sums_at(out.subspan(start_of_case(0) + c * cell_size())).terms.deviations;
  }
  // A series must weigh as much in the correlation as its forecast does in the total's spread.
  const double scale = std::isfinite(of_model / of_level) ? of_model / of_level : 0;
  for (double& residual : out.first(window_)) residual *= scale;
  for (std::size_t at = window_; at < start_of_case(0); at += 2) {
    out[at] *= scale;
    out[at + 1] = out[at] * out[at];
  }
}

void ContributionLayout::put_case(std::size_t number, std::span<const Estimate> of_cells,
                                  std::span<double> out) const {
  for (std::size_t c = 0; c < std::min(of_cells.size(), cells().size()); ++c) {
    const Estimate& one = of_cells[c];
    if (std::isnan(one.point)) continue;
    const bool is_scored = !std::isnan(one.actual);
    CellSums sums{.members = 1,
                  .point = one.point,
                  .to_date = std::isnan(one.to_date) ? 0 : one.to_date,
                  .actual = is_scored ? one.actual : one.point,
                  .size = std::abs(one.point),
                  .unscored = is_scored ? 0 : std::abs(one.point),
                  .scored = is_scored ? 1.0 : 0};
    sums.terms.add(one.distribution);
    const auto place = out.subspan(start_of_case(number) + c * cell_size());
    std::ranges::copy(one.parts,
                      std::ranges::copy(std::bit_cast<CellNumbers>(sums), place.begin()).out);
  }
}

Estimates ContributionLayout::cells_of(std::span<const double> sum, std::size_t number,
                                       std::span<const double> correlations) const {
  Estimates estimates(cells().size());
  for (std::size_t c = 0; c < estimates.size(); ++c) {
    const auto place = sum.subspan(start_of_case(number) + c * cell_size(), cell_size());
    const CellSums sums = sums_at(place);
    if (sums.members == 0) continue;
    const Run& cell = cells()[c];
    const bool is_scored = sums.scored > 0 && sums.unscored <= most_unscored_share * sums.size;
    estimates[c] = {sums.point,
                    sums.terms.total(cell.is_past() ? 1 : correlations[reach_of_cell_[c]]),
                    statistic_ == Statistic::mean && cell.from >= 0 ? NAN : sums.to_date,
                    is_scored ? sums.actual : NAN,
                    {place.begin() + cell_numbers, place.end()}};
  }
  return estimates;
}

RowEstimates ContributionLayout::total_of(std::span<const double> sum, bool has_factors) const {
  const LevelErrors errors(sum.first(window_));
  std::vector<double> correlations;
  for (const LagBand& reach : reaches_) {
    const std::size_t at = window_ + 2 * correlations.size();
    correlations.push_back(correlation_between(errors.of_run(reach.first, reach.count), sum[at],
                                               sum[at + 1], has_factors));
  }
  RowEstimates row_set{runs_};
  for (std::size_t number = 0; number < cases_; ++number) {
    Estimates& rows = row_set.cases.emplace_back(cells_of(sum, number, correlations));
    if (cells_are_runs()) continue;
    // The cells need not start at the origin, so they are placed around it first.
    const auto first = static_cast<std::int64_t>(steps_.front().from);
    std::vector<double> history(std::max<std::int64_t>(-first, 0), NAN);
    Estimates coming(std::max<std::int64_t>(first, 0));
    for (std::size_t c = 0; c < rows.size(); ++c) {
      if (c < history.size()) history[c] = rows[c].point;
      if (c >= history.size()) coming.push_back(std::move(rows[c]));
    }
    rows.clear();
    const StepCorrelations own = correlations_of_level(sum.first(window_));
    for (const Run& run : runs_)
      rows.push_back(estimate_of({history, coming, own}, run, statistic_));
  }
  return row_set;
}

}  // namespace emmsp::plan
