#pragma once

#include "fit/outputs.hpp"

namespace emmsp::fit {

/// Maps each neighbour onto its query by least squares, and averages what followed the neighbours.
/// Fills in their weights, slopes and intercepts.
void fit_affine(const analog::Chunk& chunk, const Outputs& outputs);

}  // namespace emmsp::fit
