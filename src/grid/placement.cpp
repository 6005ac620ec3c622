#include "grid/placement.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/wording.hpp"
#include "emmsp/error.hpp"
#include "grid/repairs.hpp"

namespace emmsp::grid {

Placer::Placer(const Columns& columns, const GridOptions& options, const TableRules& rules,
               const std::optional<TableRules>& sparse_rules)
    : columns_(columns),
      options_(options),
      rules_(rules),
      sparse_rules_(sparse_rules),
      spacings_(std::min<std::size_t>(columns.ids.size(), 251)) {
  panel_.factors.resize(columns.factors.size());
}

void Placer::add(std::string name, const IdRows& rows, std::size_t column) {
  TimedSeries series;
  try {
    append_series(rows, columns_.values[column], series);
  } catch (const Error& error) {
    panel_.values.resize(panel_.offsets.back());
    for (std::vector<double>& factor : panel_.factors) factor.resize(panel_.factor_offsets.back());
    panel_.add_failed(std::move(name), message_of(error));
    return;
  }
  series.id = std::move(name);
  panel_.series.push_back(std::move(series));
  panel_.offsets.push_back(panel_.values.size());
  panel_.factor_offsets.push_back(panel_.factors.empty() ? 0 : panel_.factors[0].size());
}

void Placer::append_series(const IdRows& rows, const NumberColumn& column, TimedSeries& series) {
  const std::span<const double> values = rows.of(column);
  const RowRange extent = find_extent(values);
  choose_rules(rows, column, extent);
  if (rows.stamps.empty() || options_.frequency == calendar::Frequency{}) {
    append_in_row_order(rows, values, extent, series);
  } else {
    append_by_time(rows, column, without_strays(rows, column, extent), series);
  }
  const std::span<const double> placed = appended_values();
  if (std::any_of(placed.begin(), placed.end(), [](double value) { return std::isinf(value); }))
    options_.vocabulary.refuse(0, "a sum is too large for a double; use a larger unit");
  if (rows.repeated > 0) {
    series.notes.emplace_back(
        "the daily cycle follows local time, so of each hour that the clocks repeated only the "
        "second pass is kept; left out {}, first on {}",
        count_of(rows.repeated, "row"),
        options_.vocabulary.row(columns_.row_numbers[rows.first + rows.count]));
  }
  if (extent.first > 0) {
    series.notes.emplace_back("dropped {} with no value at the start",
                              count_of(extent.first, "row"));
  }
  // With factors, rows without a value at the end are expected: they give the factors' future.
  if (extent.end < values.size() && columns_.factors.empty() && !fills_zeros_) {
    series.notes.emplace_back("dropped {} with no value at the end; the last value is at {}",
                              count_of(values.size() - extent.end, "row"),
                              series.timeline.format(std::ssize(appended_values()) - 1));
  }
}

void Placer::choose_rules(const IdRows& rows, const NumberColumn& column, RowRange extent) {
  const std::size_t count = extent.end - extent.first;
  const bool sparse = sparse_rules_ &&
                      is_sparse(rows.stamps.subspan(extent.first, count),
                                std::span(column.sources).subspan(rows.first + extent.first, count),
                                *sparse_rules_, options_);
  const TableRules& rules = sparse ? *sparse_rules_ : rules_;
  coverage_ = rules.coverage ? &*rules.coverage : nullptr;
  shared_spacing_ = rules.shared_spacing ? &*rules.shared_spacing : nullptr;
  fills_zeros_ = rules.fills_zeros;
}

/// A stray record that was merged with others is kept here. Its step is dropped later, because the
/// records cover only part of it.
Placer::RowRange Placer::without_strays(const IdRows& rows, const NumberColumn& column,
                                        RowRange extent) const {
  if (coverage_ == nullptr || column.sources.empty() || !columns_.has_stamps()) return extent;
  const auto is_left_out = [&](std::size_t row) {
    const Sources& merged = column.sources[rows.first + row];
    return merged.count == 0 || merged.last < coverage_->kept_from ||
           merged.first > coverage_->kept_to;
  };
  while (extent.first < extent.end && is_left_out(extent.first)) ++extent.first;
  while (extent.first < extent.end && is_left_out(extent.end - 1)) --extent.end;
  if (extent.first < extent.end) return extent;
  options_.vocabulary.refuse(
      rows.numbers.front(),
      "the series has only stray records, dated far from all others; correct "
      "or remove them");
}

Placer::RowRange Placer::find_extent(std::span<const double> values) const {
  const auto first = std::find_if(values.begin(), values.end(), is_real);
  if (first == values.end()) {
    options_.vocabulary.refuse(0, options_.cutoff
                                      ? "there are no values up to {--cutoff}; choose a later one"
                                      : "every value is missing; check {--value} and {--na}");
  }
  const auto last = std::find_if(values.rbegin(), values.rend(), is_real);
  return {static_cast<std::size_t>(first - values.begin()),
          static_cast<std::size_t>(values.rend() - last)};
}

/// Takes each row as the next point.
void Placer::append_in_row_order(const IdRows& rows, std::span<const double> values,
                                 RowRange extent, TimedSeries& series) {
  const auto first = static_cast<std::ptrdiff_t>(extent.first);
  series.timeline = calendar::Timeline({{}, first + 1, {}});
  panel_.values.insert(panel_.values.end(), values.begin() + first,
                       values.begin() + static_cast<std::ptrdiff_t>(extent.end));
  for (std::size_t f = 0; f < panel_.factors.size(); ++f) {
    const std::span<const double> factor = rows.of(columns_.factors[f]);
    panel_.factors[f].insert(panel_.factors[f].end(), factor.begin() + first, factor.end());
  }
  note_gaps(appended_values(), false, "", series);
}

/// The values so far of the series that is being added.
std::span<double> Placer::appended_values() {
  return std::span(panel_.values).subspan(panel_.offsets.back());
}

}  // namespace emmsp::grid
