// For each total of a hierarchy, the sum of its series' contributions so far.
#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <vector>

#include "plan/hierarchy.hpp"

namespace emmsp::plan {

/// A backtest's contributions grow with its origins, so large sums lie in a temporary file. Throws
/// Error if that cannot be made, written or read.
class TotalSums {
 public:
  /// `size` counts the numbers in a contribution. The sums stay in memory if they fit `most_bytes`.
  TotalSums(const Hierarchy& hierarchy, std::size_t size, std::size_t most_bytes);

  /// Adds a series' contribution, or the part of it from `offset` on. Each place must get its
  /// series in ascending order, and the first part of each must come before that of the next. A
  /// series that has failed has an empty contribution.
  void add(std::size_t series, std::span<const double> part, std::size_t offset = 0);

  /// Empty if none of the total's series has a result. Several threads may call these at once.
  [[nodiscard]] std::vector<double> of(std::size_t total) const { return of(total, 0, size_); }
  [[nodiscard]] std::vector<double> of(std::size_t total, std::size_t offset,
                                       std::size_t count) const;

  /// How many of its series have a result.
  [[nodiscard]] std::size_t members_of(std::size_t total) const { return members_[total]; }

 private:
  const Hierarchy& hierarchy_;
  std::size_t size_;
  std::vector<std::size_t> members_;
  std::size_t next_new_series_ = 0;
  std::vector<double> memory_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace emmsp::plan
