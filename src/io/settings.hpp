// The input flags, checked and turned into values.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "calendar/frequency.hpp"
#include "calendar/parse_time.hpp"
#include "grid/combine.hpp"
#include "io/read.hpp"

namespace emmsp::io {

struct Settings {
  /// Throws a usage error for a bad flag.
  explicit Settings(const ReadOptions& given, Effort given_effort = {});

  /// Whether a cell is empty, a usual word for "no value", or named by --na.
  [[nodiscard]] bool means_missing(std::string_view cell) const;

  const ReadOptions& options;
  Effort effort;
  bool series_in_rows = false;
  bool values_may_be_truths = false;  ///< As factors always may: TRUE and FALSE.
  std::optional<grid::Aggregate> aggregate;
  std::optional<grid::Fill> fill;
  std::optional<char> separator;
  std::optional<char> decimal;
  std::optional<calendar::DateOrder> date_order;
  std::optional<calendar::Frequency> frequency;
  std::vector<double> missing_numbers;  ///< So that --na=-200 covers -200,0 too.
};

}  // namespace emmsp::io
