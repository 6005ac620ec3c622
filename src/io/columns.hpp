// Stage 7: which columns hold the time, the id, the values and the factors.
#pragma once

#include <string>
#include <vector>

#include "io/settings.hpp"
#include "io/table.hpp"
#include "io/time_columns.hpp"

namespace emmsp::io {

struct Columns {
  TimeColumns time;
  std::vector<int> ids;
  std::vector<int> values;
  std::vector<int> factors;
};

Columns choose_columns(const Table& table, const Settings& settings);

/// The flags most likely to tell apart rows that have the same time.
std::string suggest_id_flags(const Table& table, const Columns& columns);

}  // namespace emmsp::io
