// Builds the panel from columns that have been checked. Files and memory both come through here.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "core/threads.hpp"
#include "grid/columns.hpp"
#include "grid/coverage.hpp"
#include "grid/options.hpp"
#include "grid/timed_panel.hpp"

namespace emmsp::grid {

/// What a reader already knows about the series. A series' position is its id's index times the
/// number of value columns, plus its column's index. Several threads may ask at once.
struct Selection {
  /// The other series are left out of the panel, and their rows may be left out of the columns.
  std::function<bool(std::size_t position)> is_wanted = [](std::size_t) { return true; };
  /// Why a series could not be read, or nothing. It becomes that series' error.
  std::function<Message(std::size_t position)> fault = [](std::size_t) { return ""; };
};

/// Expects what make_panel() ensures: valid and numbered times, no infinities, no values past the
/// cutoff, and rows that a CoverageSurvey has seen and a RowMerger merged. Throws Error as that
/// does.
TimedPanel assemble(Columns columns, const GridOptions& options,
                    const std::optional<Coverage>& coverage, const Threads& threads,
                    const Selection& selection = {});

/// The errors for two limits that a reader can see broken before it has read everything.
[[noreturn]] void refuse_long_series(const Vocabulary& vocabulary, std::size_t row_number);
[[noreturn]] void refuse_implied_points(const Vocabulary& vocabulary);

}  // namespace emmsp::grid
