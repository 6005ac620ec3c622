// Divides work by cost. It uses whole numbers only, so every rank and task gets the same answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace emmsp::batch {

/// Cuts the items into runs of neighbours. Each run, the costliest first, then goes to the part
/// with the least work so far. Keeping neighbours together means that few parts have to read each
/// file. Giving every part many runs evens out errors in the estimated costs.
class Partition {
 public:
  /// `costs` has one entry for each of `items`, which must outlive the partition.
  Partition(std::span<const std::size_t> items, std::span<const std::uint64_t> costs, int parts);

  /// The items of one part, in their original order.
  [[nodiscard]] std::vector<std::size_t> part(int index) const;

  /// How many parts got any items. They are the first ones.
  [[nodiscard]] int parts_used() const { return parts_used_; }

 private:
  struct CostRun {
    std::span<const std::size_t> items;
    std::uint64_t cost = 0;
    int part = 0;
  };

  void cut(std::span<const std::size_t> items, std::span<const std::uint64_t> costs, int parts);
  void deal();

  std::vector<CostRun> runs_;
  int parts_used_ = 0;
};

}  // namespace emmsp::batch
