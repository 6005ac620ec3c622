#include <algorithm>
#include <numeric>
#include <random>

#include "batch/hash.hpp"
#include "batch/placement.hpp"
#include "batch/split.hpp"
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

    const Split split(items, costs, parts);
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
  CHECK(Split(items, costs, 2).part(0) == std::vector<std::size_t>{40});
}

TEST_CASE("a rank counts the neighbours on its own node and CPUs") {
  const std::vector<Place> places = {
      {"a", {0, 1}}, {"b", {0, 1}}, {"a", {2, 3}}, {"b", {2, 3}}, {"a", {2, 3}}};
  const auto found = [&](int rank) {
    device::Resources resources;
    find_neighbours(places, rank, resources);
    return std::vector{resources.local_rank, resources.sharing.node, resources.sharing.cpus};
  };
  CHECK(found(0) == std::vector{0, 3, 1});
  CHECK(found(1) == std::vector{0, 2, 1});
  CHECK(found(3) == std::vector{1, 2, 1});
  CHECK(found(4) == std::vector{2, 3, 2});
}

TEST_CASE("hashes are those of xxhsum") {
  CHECK(hash_text(hash_of("emmsp")) == "c557adf8554e8c72");
}

}  // namespace emmsp::batch
