#include "grid/table_rules.hpp"

#include <utility>
#include <vector>

#include "calendar/jitter.hpp"
#include "calendar/open_times.hpp"
#include "emmsp/error.hpp"

namespace emmsp::grid {
namespace {

/// Fewer rows than this may follow each other evenly by chance.
constexpr std::int64_t fewest_regular_rows = 8;

}  // namespace

TableRules::TableRules(std::optional<Coverage> surveyed, const GridOptions& options)
    : coverage(std::move(surveyed)),
      shared_spacing(coverage ? choose_shared_spacing(*coverage, options) : std::nullopt),
      fills_zeros(grid::fills_zeros(options, coverage ? &*coverage : nullptr)) {}

std::optional<TableRules> rules_for_sparse_series(const std::optional<Coverage>& coverage,
                                                  const GridOptions& options) try {
  if (!coverage || coverage->are_records || coverage->stamps.empty() ||
      !adds_up(options.aggregate) || options.fill ||
      (!options.frequency && calendar::usual_length(coverage->row_step) < finest_record_step))
    return std::nullopt;
  Coverage records = *coverage;
  records.are_records = true;
  records.record_step = records.row_step;
  return TableRules(std::move(records), options);
} catch (const Error&) {
  // The series have no one grid, so each keeps its own, and fails alone if it is at fault.
  return std::nullopt;
}

bool is_sparse(calendar::Stamps stamps, std::span<const Sources> sources, const TableRules& rules,
               const GridOptions& options) {
  const Coverage& table = *rules.coverage;
  const calendar::Stamp row_length = calendar::usual_length(table.row_step);
  std::int64_t rows = 0;
  for (const Sources& merged : sources) rows += merged.count;
  const auto rows_up_to = [&](calendar::Stamp end) {
    return (end - stamps.front()) / row_length + 1;
  };
  if (rows < fewest_regular_rows && 2 * rows < rows_up_to(table.latest)) return true;
  // Nearly every series has all its rows, which is quicker to see.
  if (20 * rows >= 19 * rows_up_to(sources.back().last)) return false;

  const calendar::Binning& binning = rules.shared_spacing->binning;
  const calendar::TimeGrid& grid = binning.grid;
  const std::int64_t first = grid.index_of(stamps.front()), last = grid.index_of(stamps.back());
  std::int64_t point = first, steps = 1, jumps = 0, inner_rows = 0;
  for (std::size_t row = 0; row < stamps.size(); ++row) {
    const std::int64_t previous = std::exchange(point, grid.index_of(stamps[row]));
    steps += point > previous ? 1 : 0;
    jumps += point > previous + 1 ? 1 : 0;
    inner_rows += point > first && point < last ? sources[row].count : 0;
  }
  // An item may sell in every week, but on few of its days. The first and the last step may be
  // covered only in part, and do not count.
  if (10 * jumps < steps) {
    const std::int64_t days = calendar::usual_length(grid.frequency) / calendar::one_day;
    return table.row_step == calendar::daily && 2 * inner_rows < days * (steps - 2);
  }
  // A series may have closed times of its own, or without a forced step a longer one.
  const auto own = calendar::even_step(calendar::snap_to(binning, stamps));
  return !own || (options.frequency &&
                  calendar::usual_length(*own) > calendar::usual_length(grid.frequency));
}

}  // namespace emmsp::grid
