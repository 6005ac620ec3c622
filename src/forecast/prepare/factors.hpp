// The factors as the searches see them, and what a user should know of their use.
#pragma once

#include "forecast/prepare/prepared.hpp"

namespace emmsp::forecasting {

/// Adds the factors that the model searches with, up to `future` points past the values. The
/// classic model decides what their gaps stand for from the values before `first_origin`.
void prepare_factors(const Input& input, const ModelSettings& settings, int first_origin,
                     int future, Prepared& data);

/// Tells of filled gaps, of values far outside the history, and of factors that have no effect.
void note_factors(const Input& input, const ModelSettings& settings, int first_origin, int future,
                  const Prepared& data, const Notes& notes);

}  // namespace emmsp::forecasting
