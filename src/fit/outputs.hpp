#pragma once

#include <cstdint>

#include "analog/chunk.hpp"

namespace emmsp::fit {

/// Where a chunk's forecasts go. Request i's `horizon` values start at first_step(i).
struct Outputs {
  device::Array<std::int64_t> first_step;
  device::Array<double> forecasts;  ///< The affine fit skips them if this is empty.
  device::Array<double> spreads;    ///< For the ridge fit.
};

}  // namespace emmsp::fit
