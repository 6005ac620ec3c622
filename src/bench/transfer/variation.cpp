#include "bench/transfer/variation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bench/harness/statistics.hpp"

namespace emmsp::bench {
namespace {

void add_percentiles(const Timing& timing, std::size_t bytes, Findings& findings) {
  NamedRow derived{{"cv-percent", 100 * coefficient_of_variation(timing.samples)}};
  for (const int percent : {0, 5, 25, 75, 95, 100}) {
    derived.emplace_back(fmt::format("p{}-ms", percent),
                         1e3 * percentile(timing.samples, percent / 100.0));
  }
  findings.add_section("variation", "Many timings of one copy")
      .add({{"bytes", bytes}}, timing, derived);
}

void add_histogram(const Timing& timing, Findings& findings) {
  constexpr int bins = 12;
  constexpr std::size_t full_bar = 50;
  Section& section = findings.add_section("histogram", "Their histogram");
  const std::size_t total = timing.samples.size();
  for (const Bin& bin : histogram(timing.samples, bins)) {
    section.rows.push_back({{"from-ms", 1e3 * bin.from},
                            {"to-ms", 1e3 * bin.to},
                            {"runs", bin.count},
                            {"bar", std::string((bin.count * full_bar + total - 1) / total, '#')}});
  }
  report::BarGroup milliseconds{"Copies", timing.samples};
  for (double& sample : milliseconds.values) sample *= 1e3;
  section.charts.emplace_back(report::Histogram{
      .title = "Time of one copy", .x = {.label = "Milliseconds"}, .groups = {milliseconds}});
}

std::string explain_groups(const std::vector<TimingCluster>& groups, const Timing& timing,
                           const std::optional<Topology>& topology) {
  if (groups.size() > 1) {
    const bool has_one_node =
        topology && topology->memory_nodes.size() == 1 && topology->cpu_nodes.size() <= 1;
    return fmt::format(
        "They fall into {} groups, the slowest {}% above the fastest. Something switches between "
        "fixed states, such as {}.",
        groups.size(), figure(100 * (groups.back().median / groups.front().median - 1)),
        has_one_node ? "the clock speed, or other load that comes and goes"
                     : "the NUMA node that the thread runs on");
  }
  const double range = percentile(timing.samples, 0.95) / percentile(timing.samples, 0.05) - 1;
  return fmt::format("Nine in ten lie within {}% of each other, {}", figure(100 * range),
                     range < 0.1
                         ? "so they are steady."
                         : "in no separate groups. That points to other load on the machine.");
}

struct NodePair {
  int cpu = 0;
  int memory = 0;
  double seconds = 0;
};

void recommend(const std::vector<NodePair>& pairs, Findings& findings) {
  const auto [best, worst] =
      std::minmax_element(pairs.begin(), pairs.end(),
                          [](const auto& a, const auto& b) { return a.seconds < b.seconds; });
  findings.verdict.push_back(fmt::format(
      "CPU node {} with memory node {} is the best pair, and {} as the worst. To keep to it, start "
      "your program with: numactl --cpunodebind={} --membind={}",
      best->cpu, best->memory, speed_text(best->seconds, worst->seconds), best->cpu, best->memory));
}

std::vector<NodePair> time_node_pairs(const Topology& topology, const CopySampler& sample,
                                      std::size_t bytes, Findings& findings) {
  Section& section = findings.add_section("nodes", "The same copy, bound to NUMA nodes");
  std::vector<NodePair> pairs;
  for (const int cpu : topology.cpu_nodes) {
    for (const int memory : topology.memory_nodes) {
      std::optional<Timing> timing;
      const bool bound = topology.run_bound(cpu, memory, [&] { timing = sample(); });
      if (!timing) {
        findings.notes.push_back(fmt::format("skipped CPU node {} with memory node {}: {}.", cpu,
                                             memory, bound ? "no room" : "binding was refused"));
        continue;
      }
      section.add({{"cpu-node", cpu}, {"memory-node", memory}, {"bytes", bytes}}, *timing,
                  {{"gb-per-s", 1e-9 * static_cast<double>(bytes) / timing->median()}});
      pairs.push_back({cpu, memory, timing->median()});
    }
  }
  return pairs;
}

}  // namespace

void describe_variation(const Timing& timing, std::size_t bytes, const std::string& copies,
                        const std::optional<Topology>& topology, Findings& findings) {
  add_percentiles(timing, bytes, findings);
  add_histogram(timing, findings);
  const std::vector<TimingCluster> groups = find_groups(timing.samples);
  Section& section = findings.add_section("groups", "Their groups");
  for (const TimingCluster& group : groups) {
    section.rows.push_back({{"from-ms", 1e3 * group.low},
                            {"median-ms", 1e3 * group.median},
                            {"to-ms", 1e3 * group.high},
                            {"runs", group.count}});
  }
  findings.verdict.push_back(fmt::format(
      "{} {} of {} have a coefficient of variation of {}%. {}", timing.samples.size(), copies,
      size_text(static_cast<double>(bytes)), figure(100 * coefficient_of_variation(timing.samples)),
      explain_groups(groups, timing, topology)));
}

void compare_nodes(const std::optional<Topology>& topology, const CopySampler& sample,
                   std::size_t bytes, Findings& findings) {
  if (!topology) {
    findings.verdict.emplace_back(
        "NUMA was not examined, for want of hwloc. Install it and configure emmsp again.");
    return;
  }
  if (topology->memory_nodes.size() == 1) {
    findings.verdict.emplace_back(
        "This process sees one NUMA node, so numactl has nothing to choose.");
    return;
  }
  if (topology->gpu_node) {
    findings.verdict.push_back(
        fmt::format("The GPU is nearest to NUMA node {}.", *topology->gpu_node));
  }
  const std::vector<NodePair> pairs = time_node_pairs(*topology, sample, bytes, findings);
  if (!pairs.empty()) return recommend(pairs, findings);
  findings.verdict.push_back(fmt::format(
      "There are {} NUMA nodes, but binding was refused or left no room, so they were not "
      "compared. Where it is allowed, try: numactl --cpunodebind={node} --membind={node}",
      topology->memory_nodes.size(),
      fmt::arg("node", topology->gpu_node.value_or(topology->cpu_nodes.front()))));
}

}  // namespace emmsp::bench
