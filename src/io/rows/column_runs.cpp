// The part of ColumnParser that takes digests, a run of like rows at a time.
#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "core/large_pages.hpp"
#include "io/base/limits.hpp"
#include "io/rows/column_parser.hpp"
#include "io/rows/full_pass.hpp"
#include "io/rows/number_rules.hpp"

namespace emmsp::io {

CoarseRows ColumnParser::run() {
  run_full_pass(table_, settings_.resources, *this, parsed_.columns);
  return std::move(coarse_);
}

void ColumnParser::take(ColumnDigest& digest, Splitter& splitter, Splitter::Place end) {
  const std::size_t first_line = splitter.next_line();
  Pending pending{digest, first_line};
  rows_seen_ = rows_wanted_ = 0;
  for (std::size_t i = 0; i < digest.runs.size(); ++i) {
    if (take_run(digest.runs[i], pending)) continue;
    store(pending);
    const std::size_t stop = i + 1 < digest.runs.size() ? digest.runs[i + 1].offset : end.offset;
    splitter.go_to(digest.runs[i].place());
    while (splitter.place().offset < stop && splitter.next()) {
      if (splitter.line() >= table_.first_line) take_row(splitter.cells(), splitter.line());
    }
  }
  store(pending);
  digest.reset(values_.known_marks(),
               has_ids_ && !collector_.sees_all() &&
                   skimming_pays(rows_wanted_, rows_seen_, settings_.resources.threads));
}

/// Does for a whole run what take_row() would for each row. False if take_row() has to.
inline bool ColumnParser::take_run(const IdRun& run, Pending& pending) {
  const ColumnDigest& digest = pending.digest;
  const std::size_t line = pending.first_line + run.line;
  if (run.kind == RunKind::odd || line < table_.first_line) return false;
  strays_.expect_no_footer();
  const std::size_t id = ids_.find(digest.key(run));
  if (id == ids_.size()) add_id(id, line);
  rows_seen_ += run.rows;
  if (has_ids_ && states_[id] == State::unwanted && !collector_.sees_all()) {
    parsed_.rows_of_id[id] += run.rows;
    return true;
  }
  rows_wanted_ += run.rows;
  if (blank_rows_ > 0) store(pending);
  for (; blank_rows_ > 0; --blank_rows_) add_row(id, {}, line, {});
  const std::size_t rows = parsed_.rows_of_id[id] + run.rows;
  if (run.kind == RunKind::skimmed || rows > limits::points) return false;
  if (has_time_ ? skipped_.has(id, run.precision)
                : rules_.cutoff && rules_.cutoff->excludes(static_cast<calendar::Stamp>(rows), {}))
    return false;
  parsed_.rows_of_id[id] = rows;
  if (has_time_) coarse_.add(id, run.precision, {&digest.times[run.first], run.rows});
  if (has_time_ && collector_.sees_all()) see(id, run, pending);
  if (states_[id] == State::wanted && run.kind != RunKind::past) keep(id, run, pending);
  return true;
}

inline void ColumnParser::see(std::size_t id, const IdRun& run, const Pending& pending) {
  const ColumnDigest& digest = pending.digest;
  for (std::size_t row = run.first; row < run.first + run.rows; ++row) {
    const std::span values(&digest.numbers[row * numeric_.size()], roles_.values.size());
    collector_.see(id,
                   {digest.times[row], digest.zones.empty() ? calendar::Zone{} : digest.zones[row]},
                   pending.first_line + digest.lines[row],
                   std::ranges::any_of(values, [](double value) { return !std::isnan(value); }));
  }
}

inline void ColumnParser::keep(std::size_t id, const IdRun& run, Pending& pending) {
  if (pending.end != run.first) {
    store(pending);
    pending.begin = run.first;
  }
  pending.end = run.first + run.rows;
  if (!has_ids_) return;
  std::vector<std::uint32_t>& ids = parsed_.columns.id_of_row;
  make_room(ids, run.rows);
  if (run.rows == 1) {  // As in a file in order of time, where this is far quicker.
    ids.push_back(static_cast<std::uint32_t>(id));
  } else {
    ids.insert(ids.end(), run.rows, static_cast<std::uint32_t>(id));
  }
  for (std::size_t slot = 0; slot < roles_.values.size(); ++slot) {
    if (is_wanted(id, slot)) continue;
    for (std::size_t row = run.first; row < pending.end; ++row)
      pending.digest.numbers[row * numeric_.size() + slot] = no_value;
  }
}

void ColumnParser::store(Pending& pending) {
  const ColumnDigest& digest = pending.digest;
  const std::size_t first = std::exchange(pending.begin, pending.end), count = pending.end - first;
  if (count == 0) return;
  if (has_time_) {
    parsed_.add_times(
        std::span(digest.times).subspan(first, count),
        digest.zones.empty() ? digest.zones : std::span(digest.zones).subspan(first, count),
        std::span(digest.lines).subspan(first, count), pending.first_line);
  }
  const std::size_t stride = rules_.slots.size();
  for (std::size_t i = 0; i < stride; ++i) {
    if (!has_ids_ && !is_wanted(0, rules_.slots[i])) continue;
    const double* const numbers = &digest.numbers[first * stride + i];
    const std::span<double> added = grow(*outputs_[rules_.slots[i]], count);
    for (std::size_t row = 0; row < count; ++row) added[row] = numbers[row * stride];
  }
  collector_.merge_now_and_then();
}

}  // namespace emmsp::io
