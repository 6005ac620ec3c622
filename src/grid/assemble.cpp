#include "grid/assemble.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "emmsp/error.hpp"
#include "grid/limits.hpp"
#include "grid/names.hpp"
#include "grid/placement.hpp"
#include "grid/row_order.hpp"

namespace emmsp::grid {
namespace {

/// An empty panel with room for the wanted series, so that it is not copied as it grows.
TimedPanel reserve_panel(const Columns& columns, const std::vector<std::size_t>& starts,
                         const Selection& selection) {
  const std::size_t per_id = columns.values.size();
  std::size_t series = 0, rows = 0;
  for (std::size_t position = 0; position < columns.ids.size() * per_id; ++position) {
    if (!selection.is_wanted(position)) continue;
    ++series;
    rows += starts[position / per_id + 1] - starts[position / per_id];
  }
  const std::size_t points = rows + rows / 8;  // Some for gaps.
  TimedPanel panel;
  panel.series.reserve(series);
  panel.offsets.reserve(series + 1);
  panel.factor_offsets.reserve(series + 1);
  panel.values.reserve(points);
  for (const NumberColumn& factor : columns.factors) {
    panel.factor_names.push_back(factor.name);
    panel.factors.emplace_back().reserve(points);
  }
  return panel;
}

}  // namespace

TimedPanel assemble(Columns columns, const Options& options,
                    const std::optional<Coverage>& coverage, const Selection& selection) {
  std::vector<std::string> names = series_names(columns.ids, columns.values);
  const std::vector<std::size_t> starts = group_by_id(columns);
  TimedPanel panel = reserve_panel(columns, starts, selection);
  Placer placer(columns, options, coverage ? &*coverage : nullptr, panel);
  const std::size_t per_id = columns.values.size(), ids = columns.ids.size();
  std::size_t implied_points = 0;
  for (std::size_t id = 0; id < ids; ++id) {
    IdRows rows;
    std::string rows_fault;
    try {
      rows = sort_by_time(columns, starts[id], starts[id + 1], options);
    } catch (const Error& error) {
      if (columns.ids.parts.empty()) throw;
      rows_fault = error.what();
    }
    for (std::size_t column = 0; column < per_id; ++column) {
      const std::size_t position = id * per_id + column;
      if (!selection.is_wanted(position)) continue;
      std::string fault = selection.fault(position);
      if (fault.empty()) fault = rows_fault;
      if (fault.empty()) {
        placer.add(std::move(names[position]), rows, column);
      } else {
        panel.add_failed(std::move(names[position]), std::move(fault));
      }
      const std::size_t points = panel.offsets.back() - panel.offsets.end()[-2];
      implied_points += std::max(points, rows.count) - rows.count;
      if (implied_points > limits::implied_points) refuse_implied_points(options.vocabulary);
      // Releasing each column after its last use keeps a wide table from being in memory twice.
      if (id + 1 == ids) columns.values[column] = {};
    }
  }
  if (names.size() == 1 && !panel.series.empty() && !panel.series[0].error.empty())
    throw Error(Error::Kind::data, panel.series[0].error);
  // Only now has the array stopped moving.
  for (std::size_t i = 0; i < panel.series.size(); ++i) {
    panel.series[i].values =
        std::span(panel.values).subspan(panel.offsets[i], panel.offsets[i + 1] - panel.offsets[i]);
  }
  return panel;
}

void refuse_long_series(const Vocabulary& vocabulary, std::size_t row_number) {
  vocabulary.refuse(row_number,
                    fmt::format("a series has more rows than the limit of {}; keep only the latest",
                                limits::points));
}

void refuse_implied_points(const Vocabulary& vocabulary) {
  vocabulary.refuse(
      0, fmt::format("its series lack more than the limit of {} points in all; split the {}, or "
                     "add a coarser {}",
                     limits::implied_points, vocabulary.table_noun, vocabulary.option("freq")));
}

}  // namespace emmsp::grid
