#include "bench/tiling/tiling.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bench/harness/peak.hpp"
#include "device/runtime.hpp"

namespace emmsp::bench {
namespace {

/// Over the whole call, since a rate over the difference of two noisy times could pass the peak.
double rate_of(const RungTimings& time_rungs, std::size_t rung) {
  return time_rungs.multiply_adds / time_rungs.rungs[rung].call.median();
}

void add_rung_rows(const RungTimings& time_rungs, double peak, Section& section) {
  for (std::size_t rung = 0; rung < rung_names.size(); ++rung) {
    const RungTime& time = time_rungs.rungs[rung];
    section.add({{"points", time_rungs.points},
                 {"queries", time_rungs.queries},
                 {"rung", rung_names[rung]}},
                time.call,
                {{"kernel-ms", 1e3 * time.kernel()},
                 {"launch-ms", 1e3 * time.launch},
                 {"copy-ms", 1e3 * time.copy},
                 {"gmadd-per-s", 1e-9 * rate_of(time_rungs, rung)},
                 {"peak-percent", 100 * rate_of(time_rungs, rung) / peak}});
  }
}

report::BarChart ladder_chart(const std::vector<RungTimings>& batches, double peak) {
  report::BarChart chart{
      .title = fmt::format("The ladder, for a batch of {}", batches.front().queries),
      .caption = fmt::format("The single-precision peak is {}.", figure(1e-9 * peak)),
      .value = {.label = "Billions of multiply-adds a second"},
      .categories = {rung_names.begin(), rung_names.end()}};
  for (const RungTimings& batch : batches) {
    report::BarGroup& bars = chart.groups.emplace_back();
    bars.name = fmt::format("{} points", batch.points);
    for (std::size_t rung = 0; rung < rung_names.size(); ++rung) {
      bars.values.push_back(1e-9 * rate_of(batch, rung));
    }
  }
  return chart;
}

std::string judge_overhead(const RungTimings& single) {
  const RungTime& plain = single.rungs.front();
  const double overhead = plain.launch + plain.copy;
  return fmt::format(
      "For one query over {} points the plain kernel takes {}, and launch and copy take {}{}",
      single.points, duration_text(plain.kernel()), duration_text(overhead),
      overhead > plain.kernel() / 2
          ? ": a faster kernel can hardly show. Upload once, and search in batches."
          : ", so the kernel is what counts.");
}

}  // namespace

std::vector<std::string> judge_ladder(const RungTimings& batch, double peak) {
  const auto seconds = [&](std::size_t rung) { return batch.rungs[rung].call.median(); };
  const auto step = [&](std::size_t rung) { return speed_text(seconds(rung), seconds(rung - 1)); };
  const auto share = [&](std::size_t rung) { return figure(100 * rate_of(batch, rung) / peak); };
  return {
      fmt::format(
          "With {} points in a batch of {}, the kernel over scratch is {} as the plain one. {}",
          batch.points, batch.queries, step(1),
          seconds(0) < 1.25 * seconds(1)
              ? "Lack of gain is no misuse: neighbouring windows overlap, so the cache already "
                "holds the tile, and scratch saves no load and no arithmetic."
              : "Scratch does pay here: this device reads it faster than its cache."),
      fmt::format(
          "With the statistics hoisted out of the loop, it is {} as before{}.", step(2),
          seconds(1) < 1.25 * seconds(2)
              ? ": each turn waits for its loads and for the sum before it, not for arithmetic"
              : ""),
      fmt::format("From there, register tiles are {}. Loops as such are not to blame: what counts "
                  "is how many independent multiply-adds each load feeds.",
                  step(3)),
      fmt::format("The plain kernel reaches {}% of the measured peak, and register tiles {}%. The "
                  "shipped kernel, whose answer is exact, reaches {}% and is {} as the plain one.",
                  share(0), share(3), share(4), speed_text(seconds(4), seconds(0)))};
}

Findings run_tiling(const TilingOptions& options, int repeats) {
  const int batch_size = options.queries > 0         ? options.queries
                         : device::describe().is_gpu ? 365
                                                     : 32;
  const TimingBudget budget{repeats, 0.4};
  const double peak = measure_peak(FloatFormat::float32, budget);
  Findings findings{"I copied each tile into scratch and saw no gain. Did I misuse it?"};
  Section& ladder = findings.add_section("ladder", "The search for the best window of 144 points");
  findings.add_section("peak", "Measured peak, in billions of multiply-adds a second").rows = {
      {{"precision", "single"}, {"gmadd-per-s", 1e-9 * peak}},
      {{"precision", "double"},
       {"gmadd-per-s", 1e-9 * measure_peak(FloatFormat::float64, budget)}}};

  std::vector<int> sizes = options.points;
  std::sort(sizes.begin(), sizes.end());
  std::vector<RungTimings> singles;
  std::vector<RungTimings> batches;
  for (const int points : sizes) {
    add_rung_rows(singles.emplace_back(time_rungs(points, 1, budget)), peak, ladder);
    if (batch_size == 1) continue;
    add_rung_rows(batches.emplace_back(time_rungs(points, batch_size, budget)), peak, ladder);
  }
  if (batch_size == 1) batches = singles;
  ladder.charts.emplace_back(ladder_chart(batches, peak));

  findings.verdict = judge_ladder(batches.back(), peak);
  findings.verdict.push_back(judge_overhead(singles.front()));
  if (singles.size() > 1) findings.verdict.push_back(judge_overhead(singles.back()));
  return findings;
}

}  // namespace emmsp::bench
