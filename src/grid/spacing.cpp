#include "grid/spacing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <vector>

#include "calendar/open_times.hpp"
#include "grid/limits.hpp"

namespace emmsp::grid {
namespace {

using calendar::daily;
using calendar::Frequency;
using calendar::Stamp;
using calendar::Stamps;
using calendar::TimeGrid;

class SpacingJudge {
 public:
  SpacingJudge(TimedRows rows, bool has_stamps, const Options& options, const Coverage* coverage)
      : rows_(rows),
        has_stamps_(has_stamps),
        options_(options),
        words_(options.vocabulary),
        coverage_(coverage),
        fills_zeros_(fills_zeros(options, coverage)),
        stamps_(rows.stamps) {
    if (std::adjacent_find(stamps_.begin(), stamps_.end()) == stamps_.end()) return;
    std::unique_copy(stamps_.begin(), stamps_.end(), std::back_inserter(distinct_));
    stamps_ = distinct_;
  }

  Spacing choose() {
    Spacing spacing = !has_stamps_         ? follow_numbers()
                      : options_.frequency ? impose(*options_.frequency)
                                           : infer();
    if (spacing.is_exact && options_.frequency) check_repeats();
    if (!has_stamps_) check_repeats();
    leave_out_closed_times(spacing.binning);
    check_gaps(spacing.binning.grid);
    return spacing;
  }

  /// For the coverage's stamps, which stand for all the records.
  Spacing choose_for_records(Frequency frequency) {
    const bool is_own_step =
        coverage_->record_step &&
        calendar::usual_length(*coverage_->record_step) >= calendar::usual_length(frequency);
    const auto grid = is_own_step ? calendar::fit_grid(stamps_, frequency) : std::nullopt;
    Spacing spacing = grid ? Spacing{{*grid, 0}} : merge_into(frequency);
    leave_out_closed_times(spacing.binning);
    // With zeros, one mistyped year would stretch every series.
    if (fills_zeros_) check_lone_time({daily, stamps_.front(), {}}, true);
    check_gaps(spacing.binning.grid);
    return spacing;
  }

  Spacing follow(Spacing shared) {
    if (shared.is_exact) check_repeats();
    TimeGrid& grid = shared.binning.grid;
    // A series whose times were moved to another zone may not keep the table's hours.
    if (grid.open && std::any_of(stamps_.begin(), stamps_.end(),
                                 [&](Stamp stamp) { return grid.is_closed(stamp); }))
      grid.open = nullptr;
    if (!fills_zeros_) check_gaps(grid);
    return shared;
  }

 private:
  [[nodiscard]] std::string text(Stamp stamp) const {
    return has_stamps_ ? calendar::to_text(stamp) : std::to_string(stamp);
  }

  [[nodiscard]] std::string freq_option(Frequency frequency) const {
    return words_.option("freq", calendar::abbreviate(frequency));
  }

  [[nodiscard]] std::size_t number_of_row(Stamp stamp) const {
    return rows_.numbers[std::lower_bound(rows_.stamps.begin(), rows_.stamps.end(), stamp) -
                         rows_.stamps.begin()];
  }

  /// Points numbered 5, 10, 15 have a step of 5. They do not have a step of 1 and many gaps.
  [[nodiscard]] Spacing follow_numbers() const {
    Stamp step = 0;
    for (const Stamp stamp : stamps_) step = std::gcd(step, stamp - stamps_.front());
    if (stamps_.size() <= 2) step = 1;
    if (fills_zeros_ && coverage_ != nullptr) step = coverage_->row_step.count;
    return {{{{Frequency::Unit::none, step}, stamps_.front(), {}}, 0}};
  }

  /// Steps that start where the calendar's do, such as weeks on Monday.
  [[nodiscard]] Spacing merge_into(Frequency frequency) const {
    return {calendar::bin_stamps(stamps_.first(1), frequency), false, "", true};
  }

  Spacing impose(Frequency frequency) {
    // Merged rows are one step apart, which hides that they were finer.
    if (options_.aggregate && coverage_ != nullptr &&
        4 * calendar::usual_length(coverage_->row_step) < 3 * calendar::usual_length(frequency))
      return merge_into(frequency);
    if (const auto grid = calendar::fit_grid(stamps_, frequency)) return {{*grid, 0}, true};
    return {calendar::bin_stamps(stamps_, frequency), false};
  }

  void leave_out_closed_times(calendar::Binning& binning) const {
    if (!options_.finds_closed_times || binning.grid.open) return;
    if (binning.grid.frequency.unit != Frequency::Unit::business_days) {
      binning.grid.open = calendar::find_open_times(stamps_, binning);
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

  Spacing infer() {
    check_repeats();
    // A few stamps may not show their step, nor do sparse ones, so the table's is tried first.
    if ((stamps_.size() < 8 || fills_zeros_) && options_.usual_frequency) {
      const auto grid = calendar::fit_grid(stamps_, *options_.usual_frequency);
      if (grid && (fills_zeros_ || calendar::coverage(*grid, stamps_) > 0.5)) return {{*grid, 0}};
    }
    if (stamps_.size() == 1) {
      const Frequency assumed{Frequency::Unit::fixed, calendar::time_of_day(stamps_[0]) == 0
                                                          ? calendar::one_day
                                                          : calendar::one_hour};
      return {{{assumed, stamps_[0], {}}, 0},
              true,
              fmt::format("a single time has no step, so {} is assumed; add {} to change that",
                          calendar::describe(assumed), words_.option("freq"))};
    }
    const calendar::Inference inference = calendar::infer_grid(stamps_);
    if (inference.verdict == calendar::Inference::Verdict::regular) return {{inference.grid, 0}};
    if (const auto grid = fit_weekly_pattern()) return {{*grid, 0}};
    if (inference.verdict == calendar::Inference::Verdict::changes) refuse_change(inference);
    refuse_irregular(inference);
  }

  [[noreturn]] void refuse_change(const calendar::Inference& change) const {
    const Frequency before = change.grid.frequency, after = change.other;
    const bool gets_finer =
        stamps_[change.position] - stamps_[change.position - 1] < TimeGrid{before, 0, {}}.at(1);
    const Stamp stamp = stamps_[change.position];
    words_.refuse(
        number_of_row(stamp),
        fmt::format("the step changes from {} to {} at {}; to fill the coarser part as gaps add "
                    "{}, or to {} the finer part add {}{}",
                    calendar::describe(before), calendar::describe(after), text(stamp),
                    freq_option(gets_finer ? after : before),
                    options_.aggregate ? "combine" : "average",
                    freq_option(gets_finer ? before : after),
                    options_.aggregate
                        ? ""
                        : ", with " + words_.option("agg", "sum") + " if the values are amounts"));
  }

  /// A step for adding up records: a day, unless they span only hours.
  [[nodiscard]] std::string step_for_records() const {
    const bool has_days = stamps_.back() - stamps_.front() >= 3 * calendar::one_day;
    return freq_option(has_days ? daily : Frequency{Frequency::Unit::fixed, calendar::one_hour});
  }

  /// The first advice for times that have no step. It ends so that another can follow.
  [[nodiscard]] std::string step_advice() const {
    if (options_.aggregate) return fmt::format("add a step such as {}; ", step_for_records());
    return fmt::format("{} with a step such as {}; ", words_.records_advice(), step_for_records());
  }

  [[noreturn]] void refuse_irregular(const calendar::Inference& inference) const {
    const Stamp stamp = stamps_[inference.position], before = stamps_[inference.position - 1];
    std::string advice = step_advice();
    if (!adds_up(options_.aggregate))
      advice += fmt::format("to put readings on a grid add {}, or ",
                            freq_option(calendar::round_frequency(stamps_)));
    words_.refuse(
        number_of_row(stamp),
        fmt::format("the times are irregular: {} follows {}, but the usual step is {}; "
                    "{}to take the rows as evenly spaced add {}",
                    text(stamp), text(before), calendar::describe(inference.grid.frequency), advice,
                    freq_option({})));
  }

  /// A few repeated times are slips or clock changes. Many mean records, or series that are mixed.
  void check_repeats() const {
    if (distinct_.empty() || options_.averages_any_repeats || options_.aggregate) return;
    const Stamps all = rows_.stamps;
    std::size_t repeats = 0, first = 0;
    for (std::size_t i = 1; i < all.size(); ++i) {
      if (all[i] != all[i - 1]) continue;
      const bool clock_change = has_stamps_ && (i < 2 || all[i - 2] != all[i]) &&
                                calendar::clocks_may_change(all[i], calendar::ClockChange::back);
      if (!clock_change && repeats++ == 0) first = i;
    }
    if (repeats <= all.size() / 10 || (repeats <= 2 && 3 * repeats < all.size())) return;
    const auto is_at_same_hour = [&](Stamp stamp) {
      return calendar::time_of_day(stamp - all.front()) == 0;
    };
    const bool needs_step = has_stamps_ && !options_.frequency &&
                            !std::all_of(all.begin(), all.end(), is_at_same_hour) &&
                            !calendar::even_step(stamps_);
    words_.refuse(
        rows_.numbers[first],
        fmt::format("{} is also on {}, and {} of {} rows repeat a time; {}to average them add {}, "
                    "or if they are several series, to tell them apart add {}",
                    text(all[first]), words_.row(rows_.numbers[first - 1]),
                    all.size() - distinct_.size(), all.size(),
                    needs_step ? step_advice() : words_.records_advice() + "; ",
                    words_.option("agg", "mean"), words_.id_advice()));
  }

  /// The stamp after the longest gap.
  [[nodiscard]] std::int64_t find_longest_gap() const {
    std::int64_t after = 1;
    for (std::int64_t i = 2; i < std::ssize(stamps_); ++i) {
      if (stamps_[i] - stamps_[i - 1] > stamps_[after] - stamps_[after - 1]) after = i;
    }
    return after;
  }

  [[nodiscard]] std::int64_t count_points(const TimeGrid& grid) const {
    return grid.index_of(stamps_.back()) - grid.index_of(stamps_.front()) + 1;
  }

  /// One or two rows far from all others most likely have a mistyped date.
  void check_lone_time(const TimeGrid& grid, bool among_records) const {
    const std::int64_t rows = std::ssize(stamps_), points = count_points(grid);
    if (rows < (among_records ? 8 : 2)) return;
    const std::int64_t after = find_longest_gap();
    const std::int64_t hole = grid.index_of(stamps_[after]) - grid.index_of(stamps_[after - 1]);
    const bool too_large = !among_records && points > most_points(rows);
    const bool lone = std::min(after, rows - after) <= 2 && hole > 100 * ((points - hole) / rows) &&
                      ((hole > rows && !among_records) ||
                       stamps_[after] - stamps_[after - 1] > 300 * calendar::one_day);
    if (!lone && !(too_large && 2 * hole > points)) return;
    const bool later_is_odd = rows - after <= after;
    const Stamp odd = stamps_[later_is_odd ? after : after - 1],
                near = stamps_[later_is_odd ? after - 1 : after];
    words_.refuse(
        number_of_row(odd),
        fmt::format("{} is {} {} {} the nearest other time, {}; correct or remove the row{}",
                    text(odd), hole, among_records ? "days" : "steps",
                    later_is_odd ? "after" : "before", text(near),
                    too_large || among_records
                        ? ""
                        : ", or to fill the gap add " + freq_option(grid.frequency)));
  }

  /// Refuses a series that would be mostly gaps, before its points take any memory.
  void check_gaps(const TimeGrid& grid) const {
    const std::int64_t rows = std::ssize(stamps_), points = count_points(grid);
    if (points <= rows + 100) return;
    const bool too_large = points > most_points(rows);
    const bool is_meant = options_.frequency || !has_stamps_ ||
                          (fills_zeros_ && calendar::is_daily_or_coarser(grid.frequency));
    if (!too_large && is_meant) return;
    check_lone_time(grid, false);
    if (!too_large && points <= 4 * rows + 100) return;
    words_.refuse(
        number_of_row(stamps_[find_longest_gap()]),
        fmt::format(
            "only {} of the {} points from {} to {} have a row{}; {}to take the rows as evenly "
            "spaced add {}{}",
            rows, points, text(stamps_.front()), text(stamps_.back()),
            too_large ? ", which is past the limit for gaps" : "",
            options_.frequency || !has_stamps_ ? "" : step_advice(), freq_option({}),
            !has_stamps_ ? ""
            : too_large  ? ", or add a coarser " + words_.option("freq")
                         : ", or to fill the gaps add " + freq_option(grid.frequency)));
  }

  TimedRows rows_;
  bool has_stamps_;
  const Options& options_;
  const Vocabulary& words_;
  const Coverage* coverage_;
  bool fills_zeros_;
  std::vector<Stamp> distinct_;  ///< Empty if no stamp repeats.
  Stamps stamps_;                ///< Without repeats.
};

}  // namespace

Spacing choose_spacing(TimedRows rows, bool has_stamps, const Options& options,
                       const Coverage* coverage, const Spacing* shared) {
  SpacingJudge judge(rows, has_stamps, options, coverage);
  return shared != nullptr ? judge.follow(*shared) : judge.choose();
}

std::optional<Spacing> choose_shared_spacing(const Coverage& coverage, const Options& options) {
  const auto frequency = options.frequency ? options.frequency : coverage.record_step;
  if (!coverage.are_records || !frequency) return std::nullopt;
  return SpacingJudge({coverage.stamps, coverage.numbers}, true, options, &coverage)
      .choose_for_records(*frequency);
}

bool fills_zeros(const Options& options, const Coverage* coverage) {
  if (coverage == nullptr) return false;
  return options.fill ? options.fill == Fill::zero
                      : adds_up(options.aggregate) && coverage->are_records;
}

std::int64_t most_points(std::size_t rows) {
  return std::clamp<std::int64_t>(limits::points_per_row * static_cast<std::int64_t>(rows),
                                  limits::free_points, limits::points);
}

}  // namespace emmsp::grid
