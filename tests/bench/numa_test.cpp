#include <sched.h>

#include <cstdlib>

#include "bench/transfer/topology.hpp"
#include "bench/transfer/variation.hpp"
#include "inspect.hpp"
#include "support/catch.hpp"

using namespace emmsp::bench;

namespace {

Findings compared(const std::optional<Topology>& topology, const CopySampler& sample = {}) {
  Findings findings{"Which node?"};
  compare_nodes(topology, sample, 1000, findings);
  return findings;
}

}  // namespace

TEST_CASE("the verdict on variation tells groups from scatter and from steadiness") {
  const auto verdict_on = [](double step, double later,
                             const std::optional<Topology>& topology = std::nullopt) {
    Timing timing;
    for (int i = 0; i < 200; ++i) timing.samples.push_back((1 + step * i) * (i < 120 ? 1 : later));
    Findings findings{"Why?"};
    describe_variation(timing, 1024, "copies", topology, findings);
    return findings.verdict;
  };
  CHECK(mentions(verdict_on(0, 1.5), "2 groups, the slowest 50% above the fastest"));
  CHECK(mentions(verdict_on(0, 1.5, Topology{{0, 1}, {0, 1}, {}, {}}), "NUMA"));
  for (const double step : {0.0, 0.01})
    CHECK_FALSE(mentions(verdict_on(step, 1.5, Topology{{0}, {0}, {}, {}}), "NUMA"));
  CHECK(mentions(verdict_on(1e-5, 1), "steady"));
  CHECK(mentions(verdict_on(0.01, 1), "no separate groups"));
}

TEST_CASE("the fastest pair of nodes becomes the numactl line") {
  double seconds = 0;
  const Topology topology{{0, 2}, {0, 2, 5}, 2, [&](int cpu, int memory, const auto& work) {
                            if (memory == 5) return false;
                            seconds = 1 + (cpu == 2 ? 0 : 0.1) + (memory == 2 ? 0 : 0.4);
                            work();
                            return true;
                          }};
  const Findings findings = compared(topology, [&] { return Timing{seconds, {seconds}}; });
  CHECK(column_of<std::int64_t>(findings, "nodes", "cpu-node") ==
        std::vector<std::int64_t>{0, 0, 2, 2});
  CHECK(mentions(findings.verdict, "nearest to NUMA node 2"));
  CHECK(mentions(findings.verdict, "1.5 times as fast as the worst"));
  CHECK(mentions(findings.verdict, "numactl --cpunodebind=2 --membind=2"));
  CHECK(mentions(findings.notes, "memory node 5: binding was refused"));
  CHECK(mentions(compared(std::nullopt).verdict, "for want of hwloc"));
}

#if defined(EMMSP_HAS_HWLOC)

namespace {

std::optional<Topology> described(const char* variable, const std::string& value,
                                  const std::string& gpu = "") {
  setenv(variable, value.c_str(), 1);
  auto topology = discover_topology(gpu);
  unsetenv(variable);
  return topology;
}

}  // namespace

TEST_CASE("synthetic machines give their nodes, and refuse binding") {
  const auto one = described("HWLOC_SYNTHETIC", "pack:1 [numa] core:4 pu:2");
  CHECK(mentions(compared(one).verdict, "one NUMA node"));

  const auto four = described("HWLOC_SYNTHETIC", "pack:2 l3:2 [numa] core:2 pu:1");
  CHECK(four.value().cpu_nodes == std::vector{0, 1, 2, 3});
  CHECK_FALSE(four.value().gpu_node.has_value());
  CHECK(mentions(compared(four).verdict, "There are 4 NUMA nodes, but binding was refused"));

  const auto two_memories_each = described("HWLOC_SYNTHETIC", "pack:2 [numa] [numa] core:2 pu:1");
  CHECK(two_memories_each.value().cpu_nodes == std::vector{0, 2});
  CHECK(two_memories_each.value().memory_nodes == std::vector{0, 1, 2, 3});
}

TEST_CASE("the GPU's nearest node is the one above its PCI address") {
  const std::string machine = EMMSP_BENCH_TESTS "/two_sockets.xml";
  CHECK(described("HWLOC_XMLFILE", machine, "0000:B3:00.0").value().gpu_node == 1);
  CHECK_FALSE(described("HWLOC_XMLFILE", machine, "0000:17:00.0").value().gpu_node.has_value());
}

TEST_CASE("binding on this machine is lifted afterwards") {
  cpu_set_t before;
  cpu_set_t after;
  REQUIRE(sched_getaffinity(0, sizeof before, &before) == 0);
  const Topology topology = discover_topology("").value();
  bool ran = false;
  const bool bound = topology.run_bound(topology.cpu_nodes.at(0), topology.memory_nodes.at(0),
                                        [&] { ran = true; });
  CHECK(ran == bound);
  REQUIRE(sched_getaffinity(0, sizeof after, &after) == 0);
  CHECK(CPU_EQUAL(&before, &after));
}

#endif
