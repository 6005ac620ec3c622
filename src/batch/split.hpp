// Divides work by cost. It uses whole numbers only, so every rank and task gets the same answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace emmsp::batch {

/// Cuts the items into runs of neighbours, and deals the runs out, the dearest first, each to the
/// part with the least so far. Runs keep a file with few parts, and dealing out many of them
/// evens out what the costs misjudge.
class Split {
 public:
  /// `costs` has one entry for each of `items`, which must outlive the split.
  Split(std::span<const std::size_t> items, std::span<const std::uint64_t> costs, int parts);

  /// Its items, in their order.
  [[nodiscard]] std::vector<std::size_t> part(int index) const;

  /// The parts from this one on are empty.
  [[nodiscard]] int parts_used() const { return parts_used_; }

 private:
  struct Run {
    std::span<const std::size_t> items;
    std::uint64_t cost = 0;
    int part = 0;
  };

  void cut(std::span<const std::size_t> items, std::span<const std::uint64_t> costs, int parts);
  void deal();

  std::vector<Run> runs_;
  int parts_used_ = 0;
};

}  // namespace emmsp::batch
