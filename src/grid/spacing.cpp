#include "grid/spacing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <vector>

#include "grid/limits.hpp"

namespace emmsp::grid {
namespace {

using calendar::Frequency;
using calendar::Stamp;
using calendar::Stamps;
using calendar::TimeGrid;

class SpacingJudge {
 public:
  SpacingJudge(TimedRows rows, bool has_stamps, const Options& options)
      : rows_(rows),
        has_stamps_(has_stamps),
        options_(options),
        words_(options.vocabulary),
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
    check_gaps(spacing.binning.grid);
    return spacing;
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
    return {{{{Frequency::Unit::none, stamps_.size() > 2 ? step : 1}, stamps_.front(), {}}, 0}};
  }

  Spacing impose(Frequency frequency) {
    if (const auto grid = calendar::fit_grid(stamps_, frequency)) return {{*grid, 0}, true};
    return {calendar::bin_stamps(stamps_, frequency), false,
            fmt::format("the rows were put on a step of {}, as {} asks, and those that share a "
                        "step were averaged",
                        calendar::describe(frequency), words_.option("freq"))};
  }

  Spacing infer() {
    check_repeats();
    // A few stamps may not show their step, so the table's usual one is tried first.
    if (stamps_.size() < 8 && options_.usual_frequency) {
      const auto grid = calendar::fit_grid(stamps_, *options_.usual_frequency);
      if (grid && calendar::coverage(*grid, stamps_) > 0.5) return {{*grid, 0}};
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
    if (inference.verdict == calendar::Inference::Verdict::changes) refuse_change(inference);
    if (inference.verdict == calendar::Inference::Verdict::irregular) refuse_irregular(inference);
    return {{inference.grid, 0}};
  }

  [[noreturn]] void refuse_change(const calendar::Inference& change) const {
    const Frequency before = change.grid.frequency, after = change.other;
    const bool gets_finer =
        stamps_[change.position] - stamps_[change.position - 1] < TimeGrid{before, 0, {}}.at(1);
    const Stamp stamp = stamps_[change.position];
    words_.refuse(
        number_of_row(stamp),
        fmt::format("the step changes from {} to {} at {}; to fill the coarser part as gaps add "
                    "{}, or to average the finer part add {}",
                    calendar::describe(before), calendar::describe(after), text(stamp),
                    freq_option(gets_finer ? after : before),
                    freq_option(gets_finer ? before : after)));
  }

  [[noreturn]] void refuse_irregular(const calendar::Inference& inference) const {
    const Stamp stamp = stamps_[inference.position], before = stamps_[inference.position - 1];
    words_.refuse(
        number_of_row(stamp),
        fmt::format(
            "the times are irregular: {} follows {}, but the usual step is {}; to take the rows "
            "as evenly spaced add {}, or to average them onto a grid add {}",
            text(stamp), text(before), calendar::describe(inference.grid.frequency),
            freq_option({}), freq_option(calendar::round_frequency(stamps_))));
  }

  /// A few repeated times are slips or clock changes. Many mean that series have been mixed.
  void check_repeats() const {
    if (distinct_.empty() || options_.averages_any_repeats) return;
    const Stamps all = rows_.stamps;
    std::size_t repeats = 0, first = 0;
    for (std::size_t i = 1; i < all.size(); ++i) {
      if (all[i] != all[i - 1]) continue;
      const bool clock_change =
          has_stamps_ && (i < 2 || all[i - 2] != all[i]) && calendar::clocks_may_change(all[i]);
      if (!clock_change && repeats++ == 0) first = i;
    }
    if (repeats <= all.size() / 10 || (repeats <= 2 && 3 * repeats < all.size())) return;
    words_.refuse(
        rows_.numbers[first],
        fmt::format("{} is also on {}, and {} of {} rows repeat a time, which suggests "
                    "several series; to average them add {}, or to tell them apart add {}",
                    text(all[first]), words_.row(rows_.numbers[first - 1]),
                    all.size() - distinct_.size(), all.size(), words_.option("id", "none"),
                    words_.id_advice()));
  }

  /// Refuses a series that would be mostly gaps, before its points take any memory.
  void check_gaps(const TimeGrid& grid) const {
    const std::int64_t rows = std::ssize(stamps_);
    const std::int64_t points = grid.index_of(stamps_.back()) - grid.index_of(stamps_.front()) + 1;
    if (points <= rows + 100) return;
    std::int64_t after = 1;  // The row after the longest gap.
    for (std::int64_t i = 2; i < rows; ++i) {
      if (stamps_[i] - stamps_[i - 1] > stamps_[after] - stamps_[after - 1]) after = i;
    }
    const std::int64_t hole = grid.index_of(stamps_[after]) - grid.index_of(stamps_[after - 1]);
    const bool too_large =
        points > std::min<std::int64_t>(
                     limits::points, std::max(limits::points_per_row * rows, limits::free_points));
    if (!too_large && (options_.frequency || !has_stamps_)) return;

    // One or two rows far from all others most likely have a mistyped date.
    const bool lone =
        std::min(after, rows - after) <= 2 && hole > 100 * ((points - hole) / rows) &&
        (hole > rows || stamps_[after] - stamps_[after - 1] > 300 * calendar::one_day);
    const std::string step = freq_option(grid.frequency);
    if (lone || (too_large && 2 * hole > points)) {
      const bool later_is_odd = rows - after <= after;
      const Stamp odd = stamps_[later_is_odd ? after : after - 1],
                  near = stamps_[later_is_odd ? after - 1 : after];
      words_.refuse(
          number_of_row(odd),
          fmt::format("{} is {} steps {} the nearest other time, {}; correct or remove the row{}",
                      text(odd), hole, later_is_odd ? "after" : "before", text(near),
                      too_large ? "" : ", or to fill the gap add " + step));
    }
    if (!too_large && points <= 4 * rows + 100) return;
    words_.refuse(
        number_of_row(stamps_[after]),
        fmt::format(
            "only {} of the {} points from {} to {} have a row{}; to take the rows as evenly "
            "spaced add {}, {}",
            rows, points, text(stamps_.front()), text(stamps_.back()),
            too_large ? ", which is past the limit for gaps" : "", freq_option({}),
            too_large ? "or add a coarser " + words_.option("freq")
                      : "or to fill the gaps add " + step));
  }

  TimedRows rows_;
  bool has_stamps_;
  const Options& options_;
  const Vocabulary& words_;
  std::vector<Stamp> distinct_;  ///< Empty if no stamp repeats.
  Stamps stamps_;                ///< Without repeats.
};

}  // namespace

Spacing choose_spacing(TimedRows rows, bool has_stamps, const Options& options) {
  return SpacingJudge(rows, has_stamps, options).choose();
}

}  // namespace emmsp::grid
