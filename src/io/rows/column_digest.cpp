#include "io/rows/column_digest.hpp"

#include <algorithm>
#include <cmath>

#include "io/detect/word_survey.hpp"
#include "io/rows/id_index.hpp"
#include "io/rows/number_rules.hpp"

namespace emmsp::io {

ColumnDigest::ColumnDigest(const RowRules& rules, const std::vector<char>& marks)
    : rules_(rules), time_cache_(rules.roles.time), marks_(marks) {}

void ColumnDigest::reset(const std::vector<char>& marks, bool skims) {
  marks_ = marks;
  skims_ = skims;
  runs.clear();
  lines.clear();
  times.clear();
  zones.clear();
  numbers.clear();
  keys_.clear();
}

void ColumnDigest::add(Cells cells, Splitter::Place place) {
  const ColumnRoles& roles = rules_.roles;
  const std::string_view id = id_key(cells, roles.ids, joined_);
  const bool has_same_id =
      !runs.empty() && runs.back().kind != RunKind::odd && key(runs.back()) == id;
  const bool has_data = is_data(cells, id);
  if (skims_ && has_same_id && has_data) {
    runs.back().kind = RunKind::skimmed;
    ++runs.back().rows;
    return;
  }
  const bool has_time = roles.time.main >= 0;
  calendar::ParsedTime time;
  const bool is_timed = has_time && time_cache_.read(cells, time);
  if (is_timed) rules_.settings.localize(time);
  const bool is_past = is_timed && rules_.cutoff && rules_.cutoff->excludes(time.local, time.zone);
  // The rows after the cutoff give the factors' future.
  if (!has_data || (is_past && !roles.factors.empty()) ||
      !(has_time ? is_timed : is_unlabelled(cells)) || !add_numbers(cells)) {
    if (runs.empty() || runs.back().kind != RunKind::odd) start_run(RunKind::odd, place, {});
    return;
  }
  const RunKind kind = is_past ? RunKind::past : RunKind::plain;
  if (!has_same_id || runs.back().kind != kind || runs.back().precision != time.precision) {
    start_run(kind, place, id);
    runs.back().precision = time.precision;
  }
  ++runs.back().rows;
  lines.push_back(static_cast<std::uint32_t>(place.line));
  if (!has_time) return;
  if (time.zone.kind != calendar::Zone::Notation::none || !zones.empty()) {
    zones.resize(times.size());
    zones.push_back(time.zone);
  }
  times.push_back(time.local);
}

/// Whether a row has its id, is not blank, and is neither short nor long.
inline bool ColumnDigest::is_data(Cells cells, std::string_view id) const {
  const auto is_empty = [](std::string_view cell) { return cell.empty(); };
  if (cells.size() < std::max<std::size_t>(rules_.numeric.size(), 1)) return false;
  if (rules_.is_long(cells)) return false;
  return rules_.roles.ids.size() == 1 ? !id.empty() : !std::ranges::all_of(cells, is_empty);
}

/// Without times, a row that starts with text may be a total or a comment.
bool ColumnDigest::is_unlabelled(Cells cells) const {
  return starts_with_digit(cells[0]) || parse_any_number(cells[0]) || is_missing(cells[0]) ||
         (!rules_.roles.ids.empty() && parse_any_number(cell_at(cells, rules_.numeric[0])));
}

/// Adds all of a row's numbers, or none.
inline bool ColumnDigest::add_numbers(Cells cells) {
  if (rules_.has_units) return false;
  for (const std::size_t slot : rules_.slots) {
    const std::string_view cell = cell_at(cells, rules_.numeric[slot]);
    if (double number = 0; !rules_.is_counted(slot) && rules_.words_of(slot) == nullptr &&
                           read_usual_number(cell, marks_[slot], rules_.settings, number)) {
      numbers.push_back(number);
      continue;
    }
    const std::optional<double> value = read_unusual(slot, cell);
    if (!value) {
      numbers.resize(lines.size() * rules_.slots.size());
      return false;
    }
    numbers.push_back(*value);
  }
  return true;
}

std::optional<double> ColumnDigest::read_unusual(std::size_t slot, std::string_view cell) const {
  const ReadSettings& settings = rules_.settings;
  if (rules_.is_counted(slot)) return settings.means_missing(cell) ? no_value : 1;
  if (const auto* words = rules_.words_of(slot)) return read_word(cell, *words, settings);
  const std::optional<double> value = read_number(cell, marks_[slot], settings);
  if (!value) return rules_.may_be_truth(slot) ? read_truth(cell) : std::nullopt;
  if (rules_.needs_has_value && std::isnan(*value) && !settings.means_missing(cell))
    return std::nullopt;
  return *value;
}

void ColumnDigest::start_run(RunKind kind, Splitter::Place place, std::string_view id) {
  const auto narrow = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  runs.push_back({.kind = kind,
                  .offset = narrow(place.offset),
                  .line = narrow(place.line),
                  .first = narrow(lines.size()),
                  .key_start = narrow(keys_.size()),
                  .key_size = narrow(id.size())});
  keys_ += id;
}

}  // namespace emmsp::io
