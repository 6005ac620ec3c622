// The search as anyone would first write it, and a series to run it on. Every faster search is
// timed and checked against this one.
#pragma once

#include <span>
#include <vector>

#include "core/request.hpp"

namespace emmsp::bench {

/// A daily cycle under correlated noise, the same on every machine. Its values are exact as floats.
std::vector<double> made_up_series(int points);

/// The request's query, centred and scaled to length 1.
std::vector<double> unit_query(std::span<const double> values, const Request& request);

/// Pearson's r between the request's query and the window `lag` points earlier; 0 if one is flat.
double plain_correlation(std::span<const double> values, const Request& request, int lag);

/// The lag and r of the candidate with the largest |r|. It takes each window in turn and adds up
/// Σx, Σx² and Σxq in double precision, on one core.
Neighbor plain_loop(std::span<const double> values, const Request& request);

}  // namespace emmsp::bench
