// What really happened after a cutoff.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "commands/dataset.hpp"

namespace emmsp::commands {

class Actuals {
 public:
  explicit Actuals(const Dataset& dataset);

  /// The `count` values after a series' end, with NaN where one is unknown. Empty if all are.
  [[nodiscard]] std::vector<double> after(const grid::TimedSeries& series, std::size_t count) const;

 private:
  std::unordered_map<std::string_view, const grid::TimedSeries*> uncut_;
};

}  // namespace emmsp::commands
