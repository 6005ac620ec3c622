#include "grid/spacing.hpp"

#include <algorithm>
#include <numeric>

#include "calendar/jitter.hpp"
#include "calendar/open_times.hpp"

namespace emmsp::grid {
namespace {

using calendar::daily;
using calendar::Frequency;
using calendar::Stamp;
using calendar::Stamps;
using calendar::TimeGrid;

class SpacingDetector {
 public:
  SpacingDetector(TimedRows rows, bool has_stamps, const GridOptions& options,
                  const Coverage* coverage)
      : has_stamps_(has_stamps),
        options_(options),
        coverage_(coverage),
        fills_zeros_(fills_zeros(options, coverage)),
        checks_(rows, has_stamps, fills_zeros_, options),
        stamps_(checks_.distinct_stamps()) {}

  Spacing choose() {
    // With an aggregate, the coverage survey has looked at the rows before they were merged.
    if (has_stamps_ && !options_.aggregate) checks_.check_swapped_dates();
    Spacing spacing = !has_stamps_         ? follow_numbers()
                      : options_.frequency ? impose(*options_.frequency)
                                           : infer();
    if (spacing.is_exact && options_.frequency) checks_.check_repeats();
    if (!has_stamps_) checks_.check_repeats();
    const bool may_share_steps = !spacing.is_exact || checks_.has_repeats();
    if (has_stamps_ && options_.frequency && may_share_steps)
      checks_.check_records(spacing.binning);
    leave_out_closed_times(spacing.binning);
    checks_.check_gaps(spacing.binning.grid);
    return spacing;
  }

  /// For the coverage's stamps, which stand for all the records.
  Spacing choose_for_records(Frequency frequency) {
    const bool is_own_step =
        frequency.unit == Frequency::Unit::week_periods ||
        (coverage_->record_step &&
         calendar::usual_length(*coverage_->record_step) >= calendar::usual_length(frequency));
    const auto grid = is_own_step ? fit(frequency) : std::nullopt;
    Spacing spacing = grid ? Spacing{{*grid, 0}} : merge_into(frequency);
    leave_out_closed_times(spacing.binning);
    // Where absent rows count as 0, one mistyped year would fill every series with zeros up to it.
    if (fills_zeros_) checks_.check_lone_time({daily, stamps_.front(), {}}, true);
    checks_.check_gaps(spacing.binning.grid);
    return spacing;
  }

  Spacing follow(Spacing shared) {
    if (shared.is_exact) checks_.check_repeats();
    TimeGrid& grid = shared.binning.grid;
    // A series whose times were moved to another zone may not keep the table's hours.
    if (grid.open && std::any_of(stamps_.begin(), stamps_.end(),
                                 [&](Stamp stamp) { return grid.is_closed(stamp); }))
      grid.open = nullptr;
    if (!fills_zeros_) checks_.check_gaps(grid);
    return shared;
  }

 private:
  /// Points numbered 5, 10, 15 have a step of 5. They do not have a step of 1 and many gaps.
  [[nodiscard]] Spacing follow_numbers() const {
    Stamp step = 0;
    for (const Stamp stamp : stamps_) step = std::gcd(step, stamp - stamps_.front());
    if (stamps_.size() <= 2) step = 1;
    if (fills_zeros_ && coverage_ != nullptr) step = coverage_->row_step.count;
    return {{{{Frequency::Unit::none, step}, stamps_.front(), {}}, 0}};
  }

  /// A short series cannot show where a 53rd week falls, so the table's own calendar comes first.
  [[nodiscard]] std::optional<TimeGrid> fit(Frequency frequency) const {
    const std::optional<TimeGrid>& usual = options_.usual_grid;
    if (usual && usual->frequency == frequency && usual->periods && usual->periods->dates(stamps_))
      return TimeGrid{frequency, stamps_.front(), {}, nullptr, usual->periods};
    auto grid = calendar::fit_grid(stamps_, frequency);
    if (!grid && frequency == options_.frequency && frequency.unit == Frequency::Unit::week_periods)
      checks_.refuse_week_periods();
    return grid;
  }

  /// Steps that start where the calendar's do, such as weeks on Monday, unless they have an anchor.
  [[nodiscard]] Spacing merge_into(Frequency frequency) const {
    if (options_.anchor)
      return {{options_.anchor->grid_from(stamps_.front())}, false, "", true, true};
    return {calendar::bin_stamps(stamps_.first(1), frequency), false, "", true};
  }

  Spacing impose(Frequency frequency) {
    // After merging, rows are one step apart, so their stamps no longer show the original, finer
    // step.
    if (options_.aggregate && coverage_ != nullptr &&
        frequency.unit != Frequency::Unit::week_periods &&
        4 * calendar::usual_length(coverage_->row_step) < 3 * calendar::usual_length(frequency))
      return merge_into(frequency);
    if (const auto grid = fit(frequency)) return {{*grid, 0}, true};
    if (options_.anchor && stamps_.size() > 1 &&
        4 * calendar::median_step(stamps_) < 3 * calendar::usual_length(frequency))
      return merge_into(frequency);
    return {calendar::bin_stamps(stamps_, frequency), false};
  }

  /// Forcing a daily step on business days is how users ask to keep their weekends.
  [[nodiscard]] bool asks_for_weekends() const {
    return options_.frequency == daily && !options_.aggregate && !fills_zeros_ &&
           calendar::infer_grid(stamps_).grid.frequency.unit == Frequency::Unit::business_days;
  }

  void leave_out_closed_times(calendar::Binning& binning) const {
    if (!options_.finds_closed_times || binning.grid.open) return;
    if (binning.grid.frequency.unit != Frequency::Unit::business_days) {
      binning.grid.open = calendar::find_open_times(stamps_, binning);
      if (binning.grid.open && asks_for_weekends()) binning.grid.open = nullptr;
    } else if (!options_.frequency) {
      // Rows that skip a weekday as well as weekends are not business days.
      TimeGrid days{daily, binning.grid.origin, {}};
      days.open = calendar::find_open_times(stamps_, {days});
      if (days.open && days.open->size() < 5) binning.grid = days;
    }
  }

  /// Rows on Mondays, Wednesdays and Fridays have no usual step, but fill a grid with closed times.
  [[nodiscard]] std::optional<TimeGrid> fit_weekly_pattern() const {
    if (!options_.finds_closed_times) return std::nullopt;
    Stamp step = calendar::one_day;
    for (const Stamp stamp : stamps_) step = std::gcd(step, stamp - stamps_.front());
    TimeGrid grid{{Frequency::Unit::fixed, step}, stamps_.front(), {}};
    grid.open = calendar::find_open_times(stamps_, {grid});
    if (!grid.open || calendar::coverage(grid, stamps_) < 0.9) return std::nullopt;
    return grid;
  }

  /// Jitter must not hide a change of step, which is refused as it is among exact stamps.
  [[nodiscard]] std::optional<calendar::Binning> fit_jitter() const {
    const auto binning = calendar::fit_jittered(stamps_);
    if (!binning) return std::nullopt;
    const calendar::Inference exact = calendar::infer_grid(calendar::snap_to(*binning, stamps_));
    return exact.regularity == calendar::Inference::Regularity::regular ? binning : std::nullopt;
  }

  Spacing infer() {
    checks_.check_repeats();
    // A few stamps may not show their step, nor do sparse ones, so the table's is tried first.
    if ((stamps_.size() < 8 || fills_zeros_) && options_.usual_grid) {
      const auto grid = fit(options_.usual_grid->frequency);
      if (grid && (fills_zeros_ || calendar::coverage(*grid, stamps_) > 0.5)) return {{*grid, 0}};
    }
    if (stamps_.size() == 1) {
      const Frequency assumed{Frequency::Unit::fixed, calendar::time_of_day(stamps_[0]) == 0
                                                          ? calendar::one_day
                                                          : calendar::one_hour};
      return {{{assumed, stamps_[0], {}}, 0},
              true,
              Message("a single time has no step, so {} is assumed; add {--freq} to change that",
                      calendar::describe(assumed))};
    }
    const calendar::Inference inference = calendar::infer_grid(stamps_);
    if (inference.regularity == calendar::Inference::Regularity::regular)
      return {{inference.grid.periods ? fit(inference.grid.frequency).value_or(inference.grid)
                                      : inference.grid,
               0}};
    if (const auto grid = fit_weekly_pattern()) return {{*grid, 0}};
    if (const auto binning = fit_jitter()) return {*binning, false};
    if (inference.regularity == calendar::Inference::Regularity::changes)
      checks_.refuse_change(inference);
    checks_.refuse_irregular(inference);
  }

  bool has_stamps_;
  const GridOptions& options_;
  const Coverage* coverage_;
  bool fills_zeros_;
  TimeChecks checks_;
  Stamps stamps_;  ///< Without repeats.
};

}  // namespace

Spacing choose_spacing(TimedRows rows, bool has_stamps, const GridOptions& options,
                       const Coverage* coverage, const Spacing* shared) {
  SpacingDetector judge(rows, has_stamps, options, coverage);
  if (shared != nullptr) return judge.follow(*shared);
  Spacing spacing = judge.choose();
  if (!has_stamps || !options.keeps_earlier_grids) return spacing;
  spacing.earlier_grids = find_earlier_grids(
      rows, spacing.binning, fills_zeros(options, coverage), [&](TimedRows first) {
        return SpacingDetector(first, true, options, coverage).choose().binning.grid;
      });
  return spacing;
}

std::optional<Spacing> choose_shared_spacing(const Coverage& coverage, const GridOptions& options) {
  const auto frequency = options.frequency ? options.frequency : coverage.record_step;
  if (!coverage.are_records || !frequency) return std::nullopt;
  const auto choose = [&](TimedRows rows) {
    return SpacingDetector(rows, true, options, &coverage).choose_for_records(*frequency);
  };
  const TimedRows rows{coverage.stamps, coverage.numbers};
  Spacing spacing = choose(rows);
  if (!options.keeps_earlier_grids) return spacing;
  spacing.earlier_grids =
      find_earlier_grids(rows, spacing.binning, fills_zeros(options, &coverage),
                         [&](TimedRows first) { return choose(first).binning.grid; });
  return spacing;
}

bool fills_zeros(const GridOptions& options, const Coverage* coverage) {
  if (coverage == nullptr) return false;
  return options.fill ? options.fill == GapFill::zero
                      : adds_up(options.aggregate) && coverage->are_records;
}

}  // namespace emmsp::grid
