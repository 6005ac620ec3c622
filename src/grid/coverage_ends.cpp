// The part of CoverageSurvey that settles where a table of records starts and ends.
#include <algorithm>

#include "core/wording.hpp"
#include "grid/coverage.hpp"
#include "grid/time_checks.hpp"

namespace emmsp::grid {

using calendar::one_day;
using calendar::Stamp;

std::vector<RecordDay> CoverageSurvey::list_days() const {
  std::map<std::int64_t, RecordDay> by_day;
  for (const auto& [index, stretch] : stretches_) {
    if (stretch.values.records > 0)
      by_day[calendar::floor_div(stretch.earliest, one_day)].add(stretch.values);
  }
  std::vector<RecordDay> days;
  days.reserve(by_day.size());
  for (const auto& [number, day] : by_day) days.push_back(day);
  return days;
}

/// Zeros or gaps up to a misdated record would move the start of every forecast.
void CoverageSurvey::leave_out_strays(std::vector<RecordDay>& days, Coverage& coverage) const {
  // Readings after an outage are real, and a cutoff says itself where the table ends.
  if (!adds_up(options_.aggregate) && options_.aggregate != Aggregate::mean) return;
  const Vocabulary& words = options_.vocabulary;
  for (const RecordEnd end : {RecordEnd::last, RecordEnd::first}) {
    const bool is_last = end == RecordEnd::last;
    const std::size_t count = (is_last ? options_.cutoff.has_value() : !coverage.are_records)
                                  ? 0
                                  : count_stray_days(days, end, coverage.are_records);
    if (count == 0) continue;
    const auto begin = is_last ? days.end() - static_cast<std::ptrdiff_t>(count) : days.begin();
    const std::span<const RecordDay> strays(begin, count);
    const RecordDay kept = is_last ? begin[-1] : days[count];
    const Stamp distance =
        is_last ? strays.front().first - kept.last : kept.first - strays.back().last;
    // A record that is off by about a year is refused instead, since it belongs among the others.
    if (count <= 2 && distance > mistyped_year && adds_up(options_.aggregate)) continue;
    RecordDay all;
    for (const RecordDay& day : strays) all.add(day);
    std::string cutoff = calendar::to_text(options_.frequency && stretch_ < one_day
                                               ? all.last
                                               : calendar::round_down(all.last, one_day));
    std::ranges::replace(cutoff, ' ', 'T');
    coverage.notes.emplace_back(
        "left out {} dated {} days or more {} all others, first on {}{}",
        count_of(all.records, "stray record"), distance / one_day, is_last ? "after" : "before",
        words.row(all.row_number),
        is_last ? Message("; if the date is right, add {}", Message::option("cutoff", cutoff))
                : "");
    if (is_last) {
      coverage.kept_to = kept.last + distance / 2;
      coverage.latest_instant -= coverage.last - kept.last;
      coverage.last = coverage.latest = kept.last;
    } else {
      coverage.kept_from = kept.first - distance / 2;
      coverage.first = kept.first;
    }
    days.erase(begin, begin + static_cast<std::ptrdiff_t>(count));
    list_stamps(coverage);
  }
}

void CoverageSurvey::find_partial_ends(std::span<const RecordDay> days, Coverage& coverage) const {
  if (!options_.frequency) return;
  // A day that is a little short hardly lowers a week's total, and may only have closed early.
  const double least_share = calendar::usual_length(*options_.frequency) > one_day ? 0.5 : 0.05;
  if (is_cut_short(days, rows_by_minute_, RecordEnd::first, stretch_, least_share))
    coverage.late_start = days.front().first;
  if (!goes_past_cutoff_ &&
      is_cut_short(days, rows_by_minute_, RecordEnd::last, stretch_, least_share))
    coverage.early_end = days.back().last;
}

void CoverageSurvey::cover_whole_days(Coverage& coverage) const {
  coverage.first = calendar::round_down(coverage.first, one_day);
  coverage.last = calendar::round_down(coverage.last, one_day);
  if (!options_.cutoff) return;
  // Later records show that the quiet time before the cutoff was covered too.
  const Stamp cutoff = options_.cutoff->last;
  if (goes_past_cutoff_ && !options_.cutoff->offset) {
    coverage.latest_instant += cutoff - coverage.latest;
    coverage.latest = cutoff;
    coverage.last = calendar::round_down(cutoff, one_day);
  }
  // A cutoff within a day leaves the rest of it uncovered, unless the records have only dates.
  if (goes_past_cutoff_ && common_step_ % one_day != 0)
    coverage.last = std::min(coverage.last, cutoff + 1 - one_day);
}

}  // namespace emmsp::grid
