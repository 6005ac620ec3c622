#include "plan/hierarchy.hpp"

#include <random>
#include <set>

#include "plan/input_totals.hpp"
#include "plan/total_sums.hpp"
#include "support/catch.hpp"

namespace emmsp::plan {
namespace {

using Members = std::set<std::size_t>;

std::vector<std::size_t> totals_among(const std::vector<Key>& keys,
                                      const std::vector<std::vector<double>>& values) {
  std::vector<grid::TimedSeries> series(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) series[i].values = values[i];
  return find_input_totals(series, keys, keys.front().size());
}

}  // namespace

TEST_CASE("every set of series that a pattern picks is a total, once") {
  std::mt19937 bits(5);
  for (int round = 0; round < 50; ++round) {
    std::set<Key> distinct;
    for (int n = 0; n < 12; ++n) {
      const auto shop = bits() % 4;
      distinct.insert({std::to_string(shop / 2), std::to_string(shop), std::to_string(bits() % 3)});
    }
    const std::vector<Key> keys(distinct.begin(), distinct.end());
    std::set<Members> expected;
    for (const Key& key : keys) {
      for (unsigned fixed = 0; fixed < 8; ++fixed) {
        Members members;
        for (std::size_t i = 0; i < keys.size(); ++i) {
          const auto agrees = [&](unsigned p) {
            return (fixed >> p & 1) == 0 || keys[i][p] == key[p];
          };
          if (agrees(0) && agrees(1) && agrees(2)) members.insert(i);
        }
        if (members.size() > 1) expected.insert(members);
      }
    }
    const Hierarchy hierarchy(keys, 3);
    std::vector<Members> found(hierarchy.totals().size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      for (const std::uint32_t total : hierarchy.totals_of(i)) found[total].insert(i);
    }
    CHECK(found.size() == expected.size());
    CHECK(std::set(found.begin(), found.end()) == expected);
  }
}

TEST_CASE("a total in the input must add up, and have a name or a place that shows it") {
  using Found = std::vector<std::size_t>;
  const std::vector<double> a{5, 9, 4, 8, 3, 7}, b{2, 1, 6, 2, 9, 4}, sum{7, 10, 10, 10, 12, 11},
      more{12, 19, 14, 18, 15, 18};
  CHECK(totals_among({{"a"}, {"Grand Total"}, {"b"}}, {a, sum, b}) == Found{1});
  CHECK(totals_among({{"a"}, {"b"}, {"Company"}}, {a, b, sum}) == Found{2});
  CHECK(totals_among({{"a"}, {"b"}, {"Total"}}, {a, b, more}).empty());
  CHECK(totals_among({{"a"}, {"Total Care"}, {"Total"}}, {a, b, sum}) == Found{2});
  CHECK(totals_among(
            {{"n", "a"}, {"n", "b"}, {"n Total", ""}, {"s", "a"}, {"s", "All"}, {"Total", "Total"}},
            {a, b, sum, a, a, more}) == Found{2, 4, 5});
  const auto steady = [](double value) { return std::vector(8, value); };
  CHECK(totals_among({{"a"}, {"b"}, {"c"}}, {steady(10), steady(20), steady(30)}).empty());
}

TEST_CASE("sums in a file are those in memory, whether they come whole or in parts") {
  const std::vector<Key> keys{{"n", "tea"}, {"n", "rum"}, {"s", "tea"}, {"s", "rum"}};
  const Hierarchy hierarchy(keys, 2);
  TotalSums in_memory(hierarchy, 3, 1000), in_file(hierarchy, 3, 0);
  const std::vector<std::vector<double>> own{{1, 10, 100}, {2, 20, 200}, {}, {4, 40, 400}};
  for (std::size_t series = 0; series < own.size(); ++series) in_memory.add(series, own[series]);
  for (const std::size_t offset : {0, 1, 2}) {
    for (const std::size_t series : {0, 1, 3})
      in_file.add(series, {&own[series][offset], 1}, offset);
  }
  CHECK(in_file.of(0) == std::vector{7.0, 70.0, 700.0});
  CHECK(in_file.of(0, 1, 1) == std::vector{70.0});
  CHECK(in_file.members_of(0) == 3);
  for (std::size_t total = 0; total < hierarchy.totals().size(); ++total) {
    CHECK(in_file.of(total) == in_memory.of(total));
    CHECK(in_file.members_of(total) == in_memory.members_of(total));
  }
}

}  // namespace emmsp::plan
