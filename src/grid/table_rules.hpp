// What a whole table decides for its series: whether they share a grid, and what no row means.
#pragma once

#include <optional>
#include <span>

#include "grid/columns.hpp"
#include "grid/coverage.hpp"
#include "grid/spacing.hpp"

namespace emmsp::grid {

struct TableRules {
  /// Throws Error as choose_shared_spacing() does.
  TableRules(std::optional<Coverage> surveyed, const GridOptions& options);

  std::optional<Coverage> coverage;       ///< Unset unless the options need it.
  std::optional<Spacing> shared_spacing;  ///< Records give all their series one grid.
  bool fills_zeros = false;
};

/// In a table of daily sales, an item that seldom sells has a row only where it did. Such a series
/// is summed as records are, by these rules. Nothing unless regular rows are being summed.
std::optional<TableRules> rules_for_sparse_series(const std::optional<Coverage>& coverage,
                                                  const GridOptions& options);

/// Whether a series' merged rows are too few or too uneven to be regular rows of such a table.
bool is_sparse(calendar::Stamps stamps, std::span<const Sources> sources, const TableRules& rules,
               const GridOptions& options);

}  // namespace emmsp::grid
