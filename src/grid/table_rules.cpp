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

/// Whether daily rows fill under half of the weeks or months that they were merged into. The first
/// and the last may be covered only in part, and do not count.
bool lacks_most_days(std::span<const Sources> sources, calendar::Frequency step) {
  if (sources.size() < 3) return false;
  const std::span<const Sources> inner = sources.subspan(1, sources.size() - 2);
  // Rows are merged by the month or the week, however many of those a step has.
  const bool by_month = step.unit == calendar::Frequency::Unit::months;
  const std::size_t days = by_month ? 30 : step.count % calendar::one_week == 0 ? 7 : 0;
  std::size_t rows = 0;
  for (const Sources& merged : inner) rows += merged.count;
  return 2 * rows < days * inner.size();
}

}  // namespace

TableRules::TableRules(std::optional<Coverage> surveyed, const Options& options)
    : coverage(std::move(surveyed)),
      shared_spacing(coverage ? choose_shared_spacing(*coverage, options) : std::nullopt),
      fills_zeros(grid::fills_zeros(options, coverage ? &*coverage : nullptr)) {}

std::optional<TableRules> rules_for_sparse_series(const std::optional<Coverage>& coverage,
                                                  const Options& options) try {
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
               const Options& options) {
  const calendar::Binning& binning = rules.shared_spacing->binning;
  const calendar::TimeGrid& grid = binning.grid;
  std::int64_t point = grid.index_of(stamps.front()), jumps = 0, rows = 0;
  for (const calendar::Stamp stamp : stamps) {
    const std::int64_t previous = std::exchange(point, grid.index_of(stamp));
    jumps += point > previous + 1 ? 1 : 0;
  }
  for (const Sources& merged : sources) rows += merged.count;
  const std::int64_t possible_rows =
      (rules.coverage->latest - stamps.front()) / calendar::usual_length(rules.coverage->row_step) +
      1;
  if (rows < fewest_regular_rows && 2 * rows < possible_rows) return true;
  if (10 * jumps < std::ssize(stamps))
    return rules.coverage->row_step == calendar::daily && lacks_most_days(sources, grid.frequency);
  // A series may have closed times of its own, or without a forced step a longer one.
  const auto own = calendar::even_step(calendar::snap_to(binning, stamps));
  return !own || (options.frequency &&
                  calendar::usual_length(*own) > calendar::usual_length(grid.frequency));
}

}  // namespace emmsp::grid
