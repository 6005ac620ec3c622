// The classic model with external factors (EMMSPX).
#pragma once

#include <span>

#include "core/request.hpp"
#include "forecast/prepare/prepared.hpp"

namespace emmsp::forecasting {

/// Regresses the query on each match and on the factors over the query's span, and writes the mean
/// of the forecasts. Needs at least one match.
void fit_with_factors(const Prepared& data, const Request& request,
                      std::span<const Neighbor> matches, std::span<double> forecast);

}  // namespace emmsp::forecasting
