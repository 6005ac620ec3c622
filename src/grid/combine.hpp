// How the rows of one step become one value.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>

namespace emmsp::grid {

enum class Aggregate { mean, sum, count, min, max, last };

/// What a step with no row means.
enum class GapFill { past, zero };

/// By the enumerators' names.
inline std::optional<Aggregate> parse_aggregate(std::string_view name) {
  int index = 0;
  for (const std::string_view known : {"mean", "sum", "count", "min", "max", "last"}) {
    if (name == known) return static_cast<Aggregate>(index);
    ++index;
  }
  return std::nullopt;
}

inline std::optional<GapFill> parse_fill(std::string_view name) {
  if (name == "past") return GapFill::past;
  return name == "zero" ? std::optional(GapFill::zero) : std::nullopt;
}

inline bool adds_up(std::optional<Aggregate> how) {
  return how == Aggregate::sum || how == Aggregate::count;
}

/// The result of some rows, and how many they are.
struct Subtotal {
  double value = 0;
  double rows = 0;
};

/// For a count, each row's value is 1. A sum that has overflowed stays infinite.
inline Subtotal combine(Aggregate how, Subtotal earlier, Subtotal later) {
  if (earlier.rows == 0) return later;
  const double a = earlier.value, b = later.value, rows = earlier.rows + later.rows;
  switch (how) {
    case Aggregate::mean:
      // A running mean, because the sum of two huge values would overflow.
      return {a == b ? a : a * (earlier.rows / rows) + b / (rows / later.rows), rows};
    case Aggregate::min:
      return {std::min(a, b), rows};
    case Aggregate::max:
      return {std::max(a, b), rows};
    case Aggregate::last:
      return {b, rows};
    default:
      return {std::isinf(a) ? a : a + b, rows};
  }
}

}  // namespace emmsp::grid
