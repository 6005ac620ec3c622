// The quantiles of a sample of errors.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace emmsp::forecasting {

/// Exact order statistics of values that are not negative. A backtest needs a few for each origin.
/// Counting short keys below a pivot has no branches and fills vector lanes, so a few such counts
/// narrow a rank down to a handful of values several times faster than partitioning does.
class OrderStatistics {
 public:
  /// `values` must outlive the queries. `typical` is near their mean, and affects only the speed.
  void assign(std::span<const double> values, double typical);

  /// The rank-th smallest value, counting from 1.
  double at(std::size_t rank);

 private:
  /// A key, and how many keys are at most that.
  struct Cut {
    int key;
    std::size_t count;
  };

  [[nodiscard]] Cut cut_at(int key) const;
  void gather_between(Cut low, Cut high);

  std::span<const double> values_;
  std::vector<std::int16_t> keys_;  ///< They ascend with the values, though not strictly.
  std::array<Cut, 2> first_cuts_{};
  std::vector<std::uint8_t> is_finalist_;
  std::vector<double> finalists_;
};

}  // namespace emmsp::forecasting
