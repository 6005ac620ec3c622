#include "grid/earlier_grids.hpp"

#include <algorithm>
#include <bitset>
#include <utility>

#include "calendar/open_times.hpp"
#include "emmsp/error.hpp"
#include "grid/coverage.hpp"
#include "grid/time_checks.hpp"

namespace emmsp::grid {
namespace {

using calendar::Frequency;
using calendar::Stamp;
using calendar::TimeGrid;

bool have_same_points(const TimeGrid& a, const TimeGrid& b) {
  return a.frequency == b.frequency && (a.open && b.open ? *a.open == *b.open : a.open == b.open);
}

/// Finds the rows at which the grid changes by bisection, as choosing a grid reads all its rows.
class GridSearch {
 public:
  GridSearch(TimedRows rows, const calendar::Binning& whole,
             const std::function<TimeGrid(TimedRows)>& choose)
      : rows_(rows),
        whole_(whole),
        choose_(choose),
        step_(calendar::usual_length(whole.grid.frequency)),
        is_sparse_(calendar::coverage(whole.grid, rows.stamps) < 0.9) {
    std::bitset<minutes_a_week> seen;
    for (std::size_t row = 0; row < rows.stamps.size(); ++row) {
      const Stamp point =
          calendar::round_down(rows.stamps[row] + whole.lead - whole.grid.origin, step_);
      const std::size_t minute = (point - calendar::start_of_week(point)) / calendar::one_minute;
      if (!seen[minute]) new_times_.push_back(row);
      seen[minute] = true;
    }
  }

  std::vector<EarlierGrids::Version> versions() {
    const std::size_t all = rows_.stamps.size();
    search(prefix(2), {all, whole_.grid, times_seen(all)});
    return std::move(versions_);
  }

 private:
  struct Prefix {
    std::size_t rows = 0;
    TimeGrid grid;
    std::size_t times_seen = 0;
  };

  /// How many times of the week have had a row, once there are weeks enough to close the others.
  /// It only grows, so it reveals a time that closed and opened again between two equal grids.
  [[nodiscard]] std::size_t times_seen(std::size_t rows) const {
    if (rows_.stamps[rows - 1] - rows_.stamps[0] < calendar::several_weeks) return 0;
    return std::ranges::lower_bound(new_times_, rows) - new_times_.begin();
  }

  /// Rows that would be refused, or whose points would miss the whole grid's, keep that grid.
  [[nodiscard]] Prefix prefix(std::size_t rows) const try {
    const TimeGrid grid = choose_({rows_.stamps.first(rows), rows_.numbers.first(rows)});
    const bool fits = grid.frequency.unit != Frequency::Unit::months &&
                      calendar::usual_length(grid.frequency) % step_ == 0 &&
                      (grid.origin - whole_.grid.origin) % step_ == 0;
    return {rows, fits ? grid : whole_.grid, times_seen(rows)};
  } catch (const Error&) {
    return {rows, whole_.grid, times_seen(rows)};
  }

  void search(const Prefix& low, const Prefix& high) {
    // Among few sparse rows, an empty weekday may pass for chance one week and not the next.
    constexpr std::size_t few_rows = 64;
    const bool is_same = have_same_points(low.grid, high.grid);
    if (high.rows <= low.rows + 1) {
      if (!is_same) versions_.push_back({rows_.stamps[low.rows] + whole_.lead, low.grid});
    } else if (!is_same || low.times_seen != high.times_seen ||
               (is_sparse_ && low.rows < few_rows)) {
      const Prefix middle = prefix((low.rows + high.rows) / 2);
      search(low, middle);
      search(middle, high);
    }
  }

  TimedRows rows_;
  const calendar::Binning& whole_;
  const std::function<TimeGrid(TimedRows)>& choose_;
  Stamp step_;
  bool is_sparse_;
  std::vector<std::size_t> new_times_;  ///< The rows that are the first at their time of the week.
  std::vector<EarlierGrids::Version> versions_;
};

}  // namespace

const TimeGrid* EarlierGrids::before(const TimeGrid& whole, std::int64_t point) const {
  const auto version = std::ranges::partition_point(
      versions, [&](const Version& one) { return whole.index_of(one.until) < point; });
  return version == versions.end() || have_same_points(version->grid, whole) ? nullptr
                                                                             : &version->grid;
}

std::shared_ptr<const EarlierGrids> find_earlier_grids(
    TimedRows rows, const calendar::Binning& whole, bool fills_zeros,
    const std::function<TimeGrid(TimedRows)>& choose) {
  const Frequency step = whole.grid.frequency;
  if (step.unit != Frequency::Unit::fixed && step.unit != Frequency::Unit::business_days)
    return nullptr;
  const auto skips = [&](Stamp a, Stamp b) { return b - a > calendar::usual_length(step); };
  if (rows.stamps.size() < 3 || std::ranges::adjacent_find(rows.stamps, skips) == rows.stamps.end())
    return nullptr;
  EarlierGrids grids{GridSearch(rows, whole, choose).versions(), fills_zeros};
  return grids.versions.empty() ? nullptr : std::make_shared<const EarlierGrids>(std::move(grids));
}

}  // namespace emmsp::grid
