#include <algorithm>
#include <numeric>
#include <random>

#include "batch/plan/partition.hpp"
#include "support/catch.hpp"

namespace emmsp::batch {

TEST_CASE("a split gives each item to one part, and no part much over its share") {
  std::mt19937 random(3);
  for (int round = 0; round < 200; ++round) {
    const int parts = 1 + static_cast<int>(random() % 12);
    std::vector<std::size_t> items(random() % (round % 2 == 0 ? 20 : 2000));
    std::iota(items.begin(), items.end(), 0);
    std::vector<std::uint64_t> costs(items.size());
    for (auto& cost : costs) cost = 1 + random() % (random() % 100 == 0 ? 100'000 : 100);
    const double share = std::accumulate(costs.begin(), costs.end(), 0.0) / parts;
    const double dearest = costs.empty() ? 0 : *std::max_element(costs.begin(), costs.end());

    const Partition split(items, costs, parts);
    std::vector<std::size_t> dealt;
    for (int index = 0; index < parts; ++index) {
      const std::vector<std::size_t> part = split.part(index);
      double load = 0;
      for (const std::size_t item : part) load += costs[item];
      CHECK(load <= 1.04 * std::max(share + dearest / 2, dearest) + 1);
      CHECK(part.empty() == (index >= split.parts_used()));
      CHECK(std::is_sorted(part.begin(), part.end()));
      dealt.insert(dealt.end(), part.begin(), part.end());
    }
    std::sort(dealt.begin(), dealt.end());
    CHECK(dealt == items);
  }
}

TEST_CASE("one dear series gets a part to itself") {
  std::vector<std::size_t> items(101);
  std::iota(items.begin(), items.end(), 0);
  std::vector<std::uint64_t> costs(101, 10);
  costs[40] = 1000;
  CHECK(Partition(items, costs, 2).part(0) == std::vector<std::size_t>{40});
}

}  // namespace emmsp::batch
