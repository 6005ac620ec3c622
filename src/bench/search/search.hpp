// `emmsp-bench search`: how fast are the shipped search and fits on this machine?
#pragma once

#include <array>
#include <string>
#include <vector>

#include "bench/harness/findings.hpp"

namespace emmsp::bench {

inline constexpr std::array<const char*, 7> search_parts{"queries", "seasonal", "origins", "fits",
                                                         "kernels", "hard",     "sizes"};
inline constexpr int least_search_points = 2'000;
inline constexpr int most_search_points = 10'000'000;
inline constexpr int most_search_requests = 20'000;

/// A count of 0 suits the device.
struct SearchOptions {
  std::vector<std::string> parts{search_parts.begin(), search_parts.end()};
  int points = 1'000'000;
  int queries = 0;
  int origin_points = 0;  ///< Of the series in which every origin is searched.
  int fits = 0;
};

Findings run_search(const SearchOptions& options, int repeats);

}  // namespace emmsp::bench
