#include "batch/cluster/placement.hpp"

#include "support/catch.hpp"

namespace emmsp::batch {

TEST_CASE("a rank counts the neighbours on its own node and CPUs") {
  const std::vector<RankAffinity> places = {
      {"a", {0, 1}}, {"b", {0, 1}}, {"a", {2, 3}}, {"b", {2, 3}}, {"a", {2, 3}}};
  const auto found = [&](int rank) {
    device::StartOptions resources;
    find_neighbours(places, rank, resources);
    return std::vector{resources.local_rank, resources.sharing.node, resources.sharing.cpus};
  };
  CHECK(found(0) == std::vector{0, 3, 1});
  CHECK(found(1) == std::vector{0, 2, 1});
  CHECK(found(3) == std::vector{1, 2, 1});
  CHECK(found(4) == std::vector{2, 3, 2});
}

}  // namespace emmsp::batch
