// The labels of a pivot's rows and columns, which may each give one part of a time.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/detect/time_columns.hpp"

namespace emmsp::io {

enum class LabelKind : std::uint8_t {
  blank,
  name,
  year,       ///< 2024, FY2024 or 2023/24.
  quarter,    ///< Qtr1.
  month,      ///< Jan.
  week,       ///< Week 5.
  day,        ///< Of the month. Only its level can make a number that.
  month_day,  ///< 5-Jan.
  number,     ///< From 1 to 53, so it may be a quarter, a month, a week or a day.
  time,       ///< Any other time that stands alone.
  clock,
};

LabelKind kind_of_label(std::string_view label);

/// Whether labels of this kind give the date or a part of it.
constexpr bool is_dated(LabelKind kind) {
  return kind != LabelKind::blank && kind != LabelKind::name && kind != LabelKind::clock;
}

/// As part_named(), and also for Excel's names such as "Years (Date)".
TimePart part_in_name(std::string_view name);

/// Whether it heads the labels that name a pivot's measures.
bool is_measure_heading(std::string_view name);

/// Whether it is a pivot's label for records without one, or for dates outside its range.
bool is_placeholder(std::string_view label);

/// The parts of one time, each 0 or empty until a label gives it.
struct TimeParts {
  std::string year_label;
  int year = 0;
  int quarter = 0;
  int month = 0;
  int week = 0;
  int day = 0;
  std::string whole;

  /// False if the label is not of that kind.
  bool add(LabelKind kind, std::string_view label);

  /// As the reader takes times. Months before `first_month` belong to the next calendar year, or
  /// for a year such as FY2024 the others belong to the year before.
  [[nodiscard]] std::string text(int first_month) const;
};

}  // namespace emmsp::io
