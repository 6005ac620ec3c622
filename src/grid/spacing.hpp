// Finds the step between a series' points, or says why it has no regular one.
#pragma once

#include <optional>
#include <string>

#include "calendar/infer.hpp"
#include "grid/coverage.hpp"
#include "grid/earlier_grids.hpp"
#include "grid/options.hpp"
#include "grid/time_checks.hpp"

namespace emmsp::grid {

struct Spacing {
  calendar::Binning binning;
  bool is_exact = true;  ///< Stamps lie on the grid, rather than being averaged into its steps.
  Message note{};        ///< What was assumed, if anything.
  bool has_finer_rows = false;  ///< Rows are merged into its steps, and may cover one only in part.
  bool is_anchored = false;     ///< Its steps are those of Options::anchor.
  std::shared_ptr<const EarlierGrids> earlier_grids{};
};

/// Throws Error for many repeats, a change of step, irregular stamps or too many gaps. Without
/// `has_stamps`, the stamps are the points' numbers. `coverage` may be null, and so may `shared`,
/// which is the table's spacing and then only needs checking.
Spacing choose_spacing(TimedRows rows, bool has_stamps, const GridOptions& options,
                       const Coverage* coverage, const Spacing* shared);

/// One spacing for all the series of a table of records, if it is one and its step is known. Throws
/// Error for too many gaps, or a time far from all others.
std::optional<Spacing> choose_shared_spacing(const Coverage& coverage, const GridOptions& options);

/// Whether a step with no row counts as 0.
bool fills_zeros(const GridOptions& options, const Coverage* coverage);

}  // namespace emmsp::grid
