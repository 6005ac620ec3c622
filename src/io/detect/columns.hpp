// Decides which columns hold the time, the id, the values and the factors.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "io/base/factor_roles.hpp"
#include "io/detect/settings.hpp"
#include "io/detect/table.hpp"
#include "io/detect/time_columns.hpp"

namespace emmsp::io {

struct ColumnRoles {
  TimeColumns time;
  std::vector<int> ids;
  std::vector<int> values;
  std::vector<int> factors;
  bool counts_rows = false;  ///< There is no value column, so the time's stands in for it.
  std::vector<Message> notes{};
  std::vector<FactorRole> factor_roles{};
  std::vector<std::vector<std::string>> factor_words{};  ///< Sorted. None for a factor of numbers.
};

inline bool contains(const std::vector<int>& columns, int column) {
  return std::ranges::find(columns, column) != columns.end();
}

ColumnRoles choose_columns(const Table& table, const ReadSettings& settings);

/// Resolves a flag's arguments, each a column or several with commas between them.
std::vector<int> resolve(const Table& table, std::string_view flag,
                         const std::vector<std::string>& arguments);

/// For a message: 'load' (2), 'price' (3).
std::string list_columns(const Table& table, const std::vector<int>& columns);

/// The table's columns other than the given ones.
std::vector<int> columns_except(const Table& table, std::initializer_list<std::vector<int>> taken);

/// The index of a name, as it is or else in any letter case and punctuation; -1 if it is not there.
int find_name(const std::vector<std::string>& names, std::string_view name);

/// Likewise for a name, or for several with commas between them.
std::vector<int> find_names(const std::vector<std::string>& names, std::string_view list);

}  // namespace emmsp::io
