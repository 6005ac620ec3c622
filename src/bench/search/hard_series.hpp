#pragma once

#include <vector>

namespace emmsp::bench {

struct NamedSeries {
  const char* name;
  std::vector<double> values;
};

/// Ordinary data first, then the kinds of data that make a fast exact search fall back on slow
/// work.
std::vector<NamedSeries> hard_series(int points);

}  // namespace emmsp::bench
