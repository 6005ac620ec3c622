#include "io/spacing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <numeric>

#include "io/limits.hpp"
#include "io/message.hpp"

namespace emmsp::io {
namespace {

using calendar::Frequency;
using calendar::Stamp;
using calendar::Stamps;
using calendar::TimeGrid;

class SpacingJudge {
 public:
  SpacingJudge(TimedRows rows, const GridRules& rules, std::vector<std::string>& notes)
      : rows_(rows), rules_(rules), notes_(notes), stamps_(rows.stamps) {
    if (std::adjacent_find(stamps_.begin(), stamps_.end()) == stamps_.end()) return;
    std::unique_copy(stamps_.begin(), stamps_.end(), std::back_inserter(distinct_));
    stamps_ = distinct_;
  }

  Spacing choose() {
    const Spacing spacing = !rules_.has_stamps ? follow_numbers()
                            : rules_.given     ? impose(*rules_.given)
                                               : infer();
    if (spacing.is_exact && rules_.given) check_repeats();
    if (!rules_.has_stamps) check_repeats();
    check_gaps(spacing.binning.grid);
    return spacing;
  }

 private:
  [[nodiscard]] std::string text(Stamp stamp) const {
    return rules_.has_stamps ? calendar::to_text(stamp) : std::to_string(stamp);
  }

  [[nodiscard]] std::size_t line_of(Stamp stamp) const {
    return rows_.lines[std::lower_bound(rows_.stamps.begin(), rows_.stamps.end(), stamp) -
                       rows_.stamps.begin()];
  }

  /// Points numbered 5, 10, 15 are 5 apart, rather than four fifths missing.
  [[nodiscard]] Spacing follow_numbers() const {
    Stamp step = 0;
    for (const Stamp stamp : stamps_) step = std::gcd(step, stamp - stamps_.front());
    return {{{{Frequency::Unit::none, stamps_.size() > 2 ? step : 1}, stamps_.front(), {}}, 0}};
  }

  Spacing impose(Frequency frequency) {
    if (const auto grid = calendar::fit_grid(stamps_, frequency)) return {{*grid, 0}, true};
    notes_.push_back(
        fmt::format("the rows were put on a step of {}, as --freq asks, and those that share a "
                    "step were averaged",
                    calendar::describe(frequency)));
    return {calendar::bin_stamps(stamps_, frequency), false};
  }

  Spacing infer() {
    check_repeats();
    // A few stamps cannot show their step, but the file's other series can.
    if (stamps_.size() < 8 && rules_.usual) {
      const auto grid = calendar::fit_grid(stamps_, *rules_.usual);
      if (grid && calendar::coverage(*grid, stamps_) > 0.5) return {{*grid, 0}};
    }
    if (stamps_.size() == 1) {
      const Frequency assumed{Frequency::Unit::fixed, calendar::time_of_day(stamps_[0]) == 0
                                                          ? calendar::one_day
                                                          : calendar::one_hour};
      notes_.push_back(
          fmt::format("a single time has no step, so {} is assumed; add --freq to change that",
                      calendar::describe(assumed)));
      return {{{assumed, stamps_[0], {}}, 0}};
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
    refuse(rules_.file, line_of(stamp),
           fmt::format("the step changes from {} to {} at {}; to fill the coarser part as gaps add "
                       "--freq {}, or to average the finer part add --freq {}",
                       calendar::describe(before), calendar::describe(after), text(stamp),
                       calendar::abbreviate(gets_finer ? after : before),
                       calendar::abbreviate(gets_finer ? before : after)));
  }

  [[noreturn]] void refuse_irregular(const calendar::Inference& inference) const {
    const Stamp stamp = stamps_[inference.position], before = stamps_[inference.position - 1];
    refuse(rules_.file, line_of(stamp),
           fmt::format(
               "the times are irregular: {} follows {}, but the usual step is {}; to take the rows "
               "as evenly spaced add --freq none, or to average them onto a grid add --freq {}",
               text(stamp), text(before), calendar::describe(inference.grid.frequency),
               calendar::abbreviate(calendar::round_frequency(stamps_))));
  }

  void check_repeats() const {
    if (distinct_.empty() || rules_.averages_any_repeats) return;
    const Stamps all = rows_.stamps;
    std::size_t repeats = 0, first = 0;
    for (std::size_t i = 1; i < all.size(); ++i) {
      if (all[i] != all[i - 1]) continue;
      const bool clock_change = rules_.has_stamps && (i < 2 || all[i - 2] != all[i]) &&
                                calendar::clocks_may_change(all[i]);
      if (!clock_change && repeats++ == 0) first = i;
    }
    if (repeats <= all.size() / 10 || (repeats <= 2 && 3 * repeats < all.size())) return;
    refuse(
        rules_.file, rows_.lines[first],
        fmt::format("{} is also on line {}, and {} of {} rows repeat a time, which suggests "
                    "several series; to average them add --id none, or to tell them apart add {}",
                    text(all[first]), rows_.lines[first - 1], all.size() - distinct_.size(),
                    all.size(), rules_.id_flags()));
  }

  /// Refuses before the grid takes any memory.
  void check_gaps(const TimeGrid& grid) const {
    const std::int64_t rows = std::ssize(stamps_);
    const std::int64_t points = grid.index_of(stamps_.back()) - grid.index_of(stamps_.front()) + 1;
    if (points <= rows + 100) return;
    std::int64_t after = 1;
    for (std::int64_t i = 2; i < rows; ++i) {
      if (stamps_[i] - stamps_[i - 1] > stamps_[after] - stamps_[after - 1]) after = i;
    }
    const std::int64_t hole = grid.index_of(stamps_[after]) - grid.index_of(stamps_[after - 1]);
    const bool too_large =
        points > std::min<std::int64_t>(
                     limits::points, std::max(limits::points_per_row * rows, limits::free_points));
    if (!too_large && (rules_.given || !rules_.has_stamps)) return;

    const bool lone =
        std::min(after, rows - after) <= 2 && hole > 100 * ((points - hole) / rows) &&
        (hole > rows || stamps_[after] - stamps_[after - 1] > 300 * calendar::one_day);
    const std::string step = calendar::abbreviate(grid.frequency);
    if (lone || (too_large && 2 * hole > points)) {
      const bool later_is_odd = rows - after <= after;
      const Stamp odd = stamps_[later_is_odd ? after : after - 1],
                  near = stamps_[later_is_odd ? after - 1 : after];
      refuse(
          rules_.file, line_of(odd),
          fmt::format("{} is {} steps {} the nearest other time, {}; correct or remove the row{}",
                      text(odd), hole, later_is_odd ? "after" : "before", text(near),
                      too_large ? "" : ", or to fill the gap add --freq " + step));
    }
    if (!too_large && points <= 4 * rows + 100) return;
    refuse(rules_.file, line_of(stamps_[after]),
           fmt::format(
               "only {} of the {} points from {} to {} have a row{}; to take the rows as evenly "
               "spaced add --freq none, {}",
               rows, points, text(stamps_.front()), text(stamps_.back()),
               too_large ? ", which is past the limit for gaps" : "",
               too_large ? "or add a coarser --freq" : "or to fill the gaps add --freq " + step));
  }

  TimedRows rows_;
  const GridRules& rules_;
  std::vector<std::string>& notes_;
  std::vector<Stamp> distinct_;  ///< Empty if no stamp repeats.
  Stamps stamps_;                ///< Without repeats.
};

}  // namespace

Spacing choose_spacing(TimedRows rows, const GridRules& rules, std::vector<std::string>& notes) {
  return SpacingJudge(rows, rules, notes).choose();
}

}  // namespace emmsp::io
