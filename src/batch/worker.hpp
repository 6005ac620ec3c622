// One process's share of the forecasting.
#pragma once

#include <cstddef>
#include <span>

#include "batch/plan/catalog.hpp"
#include "batch/plan/ids.hpp"
#include "batch/store/journal.hpp"
#include "batch/store/results_file.hpp"

namespace emmsp::batch {

/// Reads and forecasts or backtests the given ascending series into the journal. Returns how many
/// failed.
std::size_t work(const Catalog& catalog, const IdPrefixes& prefixes,
                 std::span<const std::size_t> series, const Settings& settings,
                 JournalWriter& journal);

}  // namespace emmsp::batch
