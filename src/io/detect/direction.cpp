#include "io/detect/direction.hpp"

#include <algorithm>
#include <optional>

#include "calendar/parse_time.hpp"
#include "core/setting.hpp"

namespace emmsp::io {
namespace {

std::vector<std::string_view> digit_runs(std::string_view text) {
  std::vector<std::string_view> runs;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_not_of("0123456789", start), text.size());
    if (end > start) runs.push_back(text.substr(start, end - start));
  }
  return runs;
}

std::optional<double> rough_time(std::string_view cell) {
  const std::vector<std::string_view> runs = digit_runs(cell);
  if (runs.size() == 1) return number_from<double>(runs[0]);
  const int year = find_year(cell);
  if (year == 0) return std::nullopt;
  // In "2024 week 5" or "Mon Jan 1 13:00 2024", the other numbers order most of the year's rows.
  double time = year, scale = 1e-4;
  for (const std::string_view run : runs) {
    if (number_from<int>(run) == year) continue;
    time += scale * number_from<double>(run).value_or(0);
    scale /= 100;
  }
  return time;
}

template <class Read>
bool mostly_falls(const Table& table, int column, const Read& read) {
  int balance = 0;
  std::optional<double> previous;
  for (const Row& row : table.rows) {
    const std::optional<double> time = read(row.cell(column));
    if (time && previous && *time != *previous) balance += *time < *previous ? 1 : -2;
    if (time) previous = time;
  }
  return balance > 0;
}

}  // namespace

bool runs_newest_first(const Table& table, int column) {
  if (table.kinds[column] != CellKind::time) return mostly_falls(table, column, rough_time);
  // Dates that rise do so under either order of day and month, apart from where a month ends.
  for (const auto order : {calendar::DateOrder::dmy, calendar::DateOrder::mdy}) {
    const auto read = [&](std::string_view cell) -> std::optional<double> {
      const auto time = calendar::parse_time(cell, order);
      return time ? std::optional(static_cast<double>(time->local)) : std::nullopt;
    };
    if (mostly_falls(table, column, read)) return true;
  }
  return false;
}

int find_year(std::string_view text) {
  for (const std::string_view digits : digit_runs(text)) {
    if (digits.size() == 4 && (digits.starts_with("19") || digits.starts_with("20")))
      return *number_from<int>(digits);
  }
  return 0;
}

}  // namespace emmsp::io
