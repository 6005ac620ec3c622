// Works a series' effects out at each of its positions, past and coming.
#pragma once

#include "forecast/effects/effects.hpp"
#include "forecast/effects/posterior.hpp"

namespace emmsp::forecasting {

/// Sets the regressed effects and the factors' uses. The positions from `first_origin` on are the
/// coming ones. `found` loses the effects that have no support, and the series' far values
/// move to where they count.
void trace_effects(SeriesRegression& series, SeriesEffects& found, int first_origin,
                   bool wants_parts, Effects& effects);

/// Whether the listed holidays stand well out from the series' noise.
bool keeps_holidays(const SeriesRegression& series, const SeriesEffects& found);

}  // namespace emmsp::forecasting
