// Reads the values of the options in PlanOptions. A bad one is a usage error.
#pragma once

#include <optional>
#include <string>

#include "commands/options/values.hpp"

namespace emmsp::commands {

void set_scenarios(const GivenOption& given, Settings& settings);
void set_year_start(const GivenOption& given, Settings& settings);
Threshold threshold_from(const GivenOption& given);

/// Refuses those that are bad together, and a time that is none.
void validate_plan(const Settings& settings);

}  // namespace emmsp::commands
