#pragma once

#include "fit/outputs.hpp"
#include "fit/slot_table.hpp"

namespace emmsp::fit {

/// Turns a chunk's ridge forecasts and spreads into distributions, in the slots at `places`.
void write_ridge_fits(const analog::Chunk& chunk, const Outputs& outputs,
                      const SlotTable& slot_table, const device::Array<std::int64_t>& places);

}  // namespace emmsp::fit
