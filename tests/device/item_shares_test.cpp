#include "device/item_shares.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>
#include <vector>

#include "support/catch.hpp"

using emmsp::device::ItemShares;
using emmsp::device::ShareCounter;

TEST_CASE("threads that share a loop visit each item once") {
  const int threads = GENERATE(1, 2, 5, 16);
  const int items = GENERATE(0, 1, 4, 161, 20011);
  std::vector<ShareCounter> counters(threads);
  const ItemShares shares(counters, items);
  std::vector<std::atomic<int>> visits(items);
  std::vector<std::thread> team;
  team.reserve(threads);
  for (int rank = 0; rank < threads; ++rank)
    team.emplace_back([&, rank] { shares.take(rank, [&](int item) { ++visits.at(item); }); });
  for (std::thread& thread : team) thread.join();
  CHECK(std::ranges::all_of(visits, [](const std::atomic<int>& count) { return count == 1; }));
}

TEST_CASE("a thread starts on its own share, and then takes what the others have left") {
  std::vector<ShareCounter> counters(4);
  std::vector<int> order;
  ItemShares(counters, 1000).take(3, [&](int item) { order.push_back(item); });
  std::vector<int> expected(1000);
  std::iota(expected.begin(), expected.end(), 0);
  std::rotate(expected.begin(), expected.begin() + 750, expected.end());
  CHECK(order == expected);
}
