// Columns in which every number is followed by its unit, as dashboards export them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/detect/cell.hpp"

namespace emmsp::io {

struct Quantity {
  std::string_view number;
  std::string_view unit;
};

/// Splits "848 kWh" or "1.5m³/h". Nothing unless it is a number and then a word.
std::optional<Quantity> split_quantity(std::string_view cell);

/// How many of `unit` make one `other`, if they differ at most in a prefix, as kW and MW do.
std::optional<double> unit_ratio(std::string_view other, std::string_view unit);

/// Finds the columns in which most cells have one unit, and leaves only the numbers in their
/// sampled cells. Gives each column's commonest unit, which is empty for the other columns.
std::vector<std::string> take_units(Sample& sample);

}  // namespace emmsp::io
