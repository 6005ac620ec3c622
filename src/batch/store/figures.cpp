#include "batch/store/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "batch/base/numbers.hpp"

namespace emmsp::batch {

std::string figures_text(std::span<const commands::ScoreRow> rows) {
  std::string text;
  for (const commands::ScoreRow& row : rows) {
    text += std::to_string(static_cast<int>(row.model));
    for (const double figure : row.figures) text += fmt::format(" {}", figure);
    text += '\n';
  }
  return text + '\n';
}

std::vector<commands::ScoreRow> take_figures(std::string_view& entry) {
  std::vector<commands::ScoreRow> rows;
  for (int model = 0; !take_prefix(entry, "\n") && take_number(entry, model, "");) {
    commands::ScoreRow& row = rows.emplace_back(commands::ScoreRow{static_cast<Model>(model), {}});
    while (take_prefix(entry, " ")) {
      const char* end =
          std::from_chars(entry.data(), entry.data() + entry.size(), row.figures.emplace_back())
              .ptr;
      entry.remove_prefix(end - entry.data());
    }
    take_prefix(entry, "\n");
  }
  return rows;
}

static_assert(std::endian::native == std::endian::little, "journals hold little-endian numbers");

std::string contribution_text(std::span<const double> contribution) {
  return std::to_string(contribution.size())
      .append("\n")
      .append(reinterpret_cast<const char*>(contribution.data()), contribution.size_bytes());
}

std::vector<double> take_contribution(std::string_view& entry) {
  std::size_t count = 0;
  if (!take_number(entry, count, "\n") || count == 0) return {};
  std::vector<double> contribution(std::min(count, entry.size() / sizeof(double)));
  std::memcpy(contribution.data(), entry.data(), contribution.size() * sizeof(double));
  entry.remove_prefix(contribution.size() * sizeof(double));
  return contribution;
}

}  // namespace emmsp::batch
