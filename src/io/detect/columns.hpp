// Decides which columns hold the time, the id, the values and the factors.
#pragma once

#include <string>
#include <vector>

#include "io/detect/table.hpp"
#include "io/detect/time_columns.hpp"
#include "io/settings.hpp"

namespace emmsp::io {

struct ColumnRoles {
  TimeColumns time;
  std::vector<int> ids;
  std::vector<int> values;
  std::vector<int> factors;
};

ColumnRoles choose_columns(const Table& table, const Settings& settings);

/// The flags most likely to tell apart rows that have the same time.
std::string suggest_id_flags(const Table& table, const ColumnRoles& columns);

}  // namespace emmsp::io
