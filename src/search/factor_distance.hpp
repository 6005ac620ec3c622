#pragma once

#include "search/shortlist.hpp"

namespace emmsp::search {

/// For requests with external factors, adds to each candidate's distance how unlike the query's its
/// factors are, and records the factors' gains in the batch. The lists must hold all candidates,
/// and `work` two numbers for each.
void add_factor_distances(const Shortlists& shortlists, const device::Array<double>& work);

}  // namespace emmsp::search
