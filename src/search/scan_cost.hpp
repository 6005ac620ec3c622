// Estimates of what each scan would cost, in the units of device::tiles::cost. A scan that cannot
// serve the requests costs infinitely much.
#pragma once

#include "search/work.hpp"

namespace emmsp::search {

double direct_cost(const Work& work);

/// For requests that differ only in their origins, which ascend.
double tiled_cost(const Work& work);
double cycle_cost(const Work& work);
double diagonal_cost(const Work& work);

/// What each cliff in the series adds to the diagonal scan.
double cliff_cost(const Work& work);

/// For requests that differ only in their windows, which ascend.
double nested_cost(const Work& work);

}  // namespace emmsp::search
