// Splits a point forecast into what the calendar, the holidays and each factor add to its base.
#pragma once

#include <span>

#include "forecast/model/predicted.hpp"

namespace emmsp::forecasting {

/// Fills `predicted.parts`, once its columns are final. `changes` are its steps', with their
/// ordinary values, or empty if the job has no effects.
void write_parts(const Job& job, const Options& options, std::span<const StepChange> changes,
                 bool is_mean, const Predicted& predicted);

}  // namespace emmsp::forecasting
