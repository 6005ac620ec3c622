#pragma once

#include "fit/board.hpp"
#include "fit/outputs.hpp"

namespace emmsp::fit {

/// Turns a chunk's ridge forecasts and spreads into distributions, in the slots at `places`.
void post_ridge_fits(const analog::Chunk& chunk, const Outputs& outputs, const Board& board,
                     const device::Array<std::int64_t>& places);

}  // namespace emmsp::fit
