#include "batch/plan/partition.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <utility>

namespace emmsp::batch {

Partition::Partition(std::span<const std::size_t> items, std::span<const std::uint64_t> costs,
                     int parts) {
  cut(items, costs, parts);
  parts_used_ = static_cast<int>(std::min<std::size_t>(parts, runs_.size()));
  deal();
}

void Partition::cut(std::span<const std::size_t> items, std::span<const std::uint64_t> costs,
                    int parts) {
  constexpr std::uint64_t runs_in_a_part = 32;
  const std::uint64_t total = std::accumulate(costs.begin(), costs.end(), std::uint64_t{0});
  const std::uint64_t run_cost = total / (runs_in_a_part * parts) + 1;
  std::uint64_t before = 0;
  std::uint64_t last_slot = 0;
  for (std::size_t i = 0; i < items.size(); before += costs[i++]) {
    // The midpoint of an item's cost decides its run, so that a costly item gets a run to itself.
    const std::uint64_t slot = (before + costs[i] / 2) / run_cost;
    if (std::exchange(last_slot, slot) != slot || i == 0) runs_.push_back({items.subspan(i, 0)});
    CostRun& run = runs_.back();
    run.items = {run.items.data(), run.items.size() + 1};
    run.cost += costs[i];
  }
}

void Partition::deal() {
  std::vector<CostRun*> order;
  order.reserve(runs_.size());
  for (CostRun& run : runs_) order.push_back(&run);
  std::stable_sort(order.begin(), order.end(),
                   [](CostRun* a, CostRun* b) { return a->cost > b->cost; });

  using Load = std::pair<std::uint64_t, int>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (int index = 0; index < parts_used_; ++index) loads.emplace(0, index);
  for (CostRun* run : order) {
    const Load least = loads.top();
    loads.pop();
    run->part = least.second;
    loads.emplace(least.first + run->cost, least.second);
  }
}

std::vector<std::size_t> Partition::part(int index) const {
  std::vector<std::size_t> items;
  for (const CostRun& run : runs_) {
    if (run.part == index) items.insert(items.end(), run.items.begin(), run.items.end());
  }
  return items;
}

}  // namespace emmsp::batch
