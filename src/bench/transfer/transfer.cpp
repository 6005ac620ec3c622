#include "bench/transfer/transfer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/transfer/copies.hpp"
#include "bench/transfer/link_fit.hpp"
#include "bench/transfer/variation.hpp"
#include "device/gpu.hpp"
#include "device/runtime.hpp"
#include "emmsp/error.hpp"

namespace emmsp::bench {
namespace {

/// One route's times, at the sizes that there was room for.
struct Sweep {
  Route route;
  std::string direction;
  std::string way;
  std::vector<CopyTime> times{};
  double first_use = 0;  ///< At the largest of them.

  [[nodiscard]] std::string name() const { return direction + " " + way; }
  [[nodiscard]] std::string rate_text() const {
    return figure(1e-9 * times.back().rate()) + " GB/s";
  }
};

Sweep named_sweep(Route route, bool is_gpu) {
  const char* const directions[] = {"up", "down", is_gpu ? "device-to-device" : "host-to-host"};
  const char* const ways[] = {route.direction == Direction::within ? "plain" : "pageable", "pinned",
                              "managed", "staged", "one-thread"};
  return {route, directions[static_cast<int>(route.direction)], ways[static_cast<int>(route.way)]};
}

std::vector<std::size_t> copy_sizes(std::size_t largest) {
  largest -= largest % 8;
  std::vector<std::size_t> sizes;
  for (std::size_t size = smallest_copy_bytes; size < largest; size *= 4) sizes.push_back(size);
  sizes.push_back(largest);
  return sizes;
}

std::optional<Timing> time_copy(Route route, std::size_t bytes, const TimingBudget& budget) {
  const std::optional<TimedWork> trial = copy_trial(route, bytes);
  return trial ? std::optional(
                     measure("A copy of " + size_text(static_cast<double>(bytes)), *trial, budget))
               : std::nullopt;
}

void run_sweep(Sweep& sweep, std::size_t largest_bytes, int repeats, Section& section,
               Findings& findings) {
  const TimingBudget budget{.repeats = repeats, .seconds = 0.1, .may_run_once = false};
  for (const std::size_t bytes : copy_sizes(largest_bytes)) {
    const std::optional<Timing> timing = time_copy(sweep.route, bytes, budget);
    if (!timing) {
      findings.notes.push_back(fmt::format("skipped {} copies from {} on: there is no room.",
                                           sweep.name(), size_text(static_cast<double>(bytes))));
      return;
    }
    sweep.times.push_back({static_cast<double>(bytes), timing->median()});
    sweep.first_use = timing->first;
    section.add(
        {{"direction", sweep.direction}, {"way", sweep.way}, {"bytes", bytes}}, *timing,
        {{"gb-per-s", 1e-9 * sweep.times.back().rate()}, {"first-use-ms", 1e3 * timing->first}});
  }
}

void add_fits(const std::vector<Sweep>& sweeps, Findings& findings) {
  Section& section = findings.add_section("fits", "Fitted: time = latency + bytes / peak");
  report::LineChart chart{.title = "Bandwidth against size",
                          .x = {.label = "Bytes", .log = true, .name = size_text},
                          .y = {.label = "GB/s", .log = true}};
  for (const Sweep& sweep : sweeps) {
    const LinkFit fit = fit_link(sweep.times);
    section.rows.push_back({{"direction", sweep.direction},
                            {"way", sweep.way},
                            {"latency-us", 1e6 * fit.latency},
                            {"peak-gb-per-s", 1e-9 * fit.peak},
                            {"half-peak-kib", fit.half_bytes / 1024},
                            {"fastest-kib", fit.fastest_bytes / 1024}});
    report::Line line{.name = sweep.name(), .style = report::Line::Style::marked};
    for (const CopyTime& time : sweep.times) {
      line.x.push_back(time.bytes);
      line.y.push_back(1e-9 * time.rate());
    }
    chart.lines.push_back(std::move(line));
  }
  for (const CopyTime& time : sweeps.front().times) {
    chart.x.ticks.push_back({time.bytes, size_text(time.bytes)});
  }
  section.charts.emplace_back(std::move(chart));
}

void judge_direction(const std::vector<Sweep>& sweeps, Direction direction, const char* subject,
                     Findings& findings) {
  std::string rates;
  for (const Sweep& sweep : sweeps) {
    if (sweep.route.direction != direction) continue;
    rates += fmt::format("{}{} {}", rates.empty() ? "" : ", ", sweep.rate_text(), sweep.way);
  }
  if (!rates.empty()) findings.verdict.push_back(fmt::format("{} run at {}.", subject, rates));
}

/// `ideal` is the copy that a vendor's test times, and `usual` the one that a first program makes.
void judge_causes(const Sweep& usual, const Sweep& ideal, Findings& findings) {
  findings.verdict.push_back(fmt::format(
      "A bandwidth test repeats a large {} copy between warm buffers. A {} copy is {}.", ideal.way,
      usual.way, speed_text(1 / usual.times.back().rate(), 1 / ideal.times.back().rate())));
  const LinkFit fit = fit_link(ideal.times);
  std::string sentence =
      fmt::format("A {} copy of {} takes {}", ideal.way, size_text(ideal.times.front().bytes),
                  duration_text(ideal.times.front().seconds));
  if (fit.half_bytes == ideal.times.front().bytes) {
    sentence += ", which is already over half the peak";
  } else if (!std::isnan(fit.half_bytes)) {
    sentence += ", and half the peak is reached at " + size_text(fit.half_bytes);
  }
  findings.verdict.push_back(sentence + ".");
  if (ideal.times.back().rate() < 0.7 * fit.peak) {
    findings.verdict.push_back(
        fmt::format("That peak, {} GB/s, holds only around {}. Larger copies are slower, as they "
                    "are once they outgrow a cache.",
                    figure(1e-9 * fit.peak), size_text(fit.fastest_bytes)));
  }
}

void judge_first_use(const std::vector<Sweep>& sweeps, Findings& findings) {
  const Sweep& worst = *std::max_element(sweeps.begin(), sweeps.end(), [](auto& a, auto& b) {
    return a.first_use / a.times.back().seconds < b.first_use / b.times.back().seconds;
  });
  findings.verdict.push_back(fmt::format(
      "First use matters most for '{}': {} into untouched memory, and {} after that.", worst.name(),
      duration_text(worst.first_use), duration_text(worst.times.back().seconds)));
}

const Sweep& sweep_of(const std::vector<Sweep>& sweeps, Route route) {
  const auto found = std::find_if(sweeps.begin(), sweeps.end(),
                                  [&](const Sweep& sweep) { return sweep.route == route; });
  return *found;
}

void study_variation(const Sweep& sweep, int samples, Findings& findings) {
  // Past most caches, so that where the pages lie can matter.
  const auto bytes =
      std::min(static_cast<std::size_t>(sweep.times.back().bytes), std::size_t{64} << 20);
  const std::optional<Topology> topology = discover_topology(device::gpu_pci_address());
  if (const std::optional<Timing> timing = time_copy(sweep.route, bytes, {samples})) {
    describe_variation(*timing, bytes, fmt::format("{} copies", sweep.way), topology, findings);
  }
  const TimingBudget budget{.seconds = 0.2, .may_run_once = false};
  compare_nodes(
      topology, [&] { return time_copy(sweep.route, bytes, budget); }, bytes, findings);
}

}  // namespace

Findings run_transfer(const TransferOptions& options, int repeats) {
  const bool is_gpu = device::describe().is_gpu;
  Findings findings{"Why do I get 3 GB/s when the vendor's test shows 12, and why does it vary?"};
  Section& section = findings.add_section("copies", "Copies (GB is 10⁹ bytes, each counted once)");
  std::vector<Sweep> sweeps;
  for (const Route route : routes()) {
    run_sweep(sweeps.emplace_back(named_sweep(route, is_gpu)), options.largest_bytes, repeats,
              section, findings);
    if (sweeps.back().times.empty()) {
      throw Error(Error::Kind::system, "there is no room for even the smallest " +
                                           sweeps.back().name() + " copy. Free some memory.");
    }
  }
  add_fits(sweeps, findings);

  judge_direction(sweeps, Direction::up, "The largest uploads", findings);
  judge_direction(sweeps, Direction::down, "The largest downloads", findings);
  judge_direction(sweeps, Direction::within,
                  is_gpu ? "The largest copies within the GPU"
                         : "This build has no GPU, so these are real copies between host buffers. "
                           "The largest",
                  findings);
  const Sweep& usual = sweep_of(sweeps, is_gpu ? Route{Direction::up, CopyMethod::plain}
                                               : Route{Direction::within, CopyMethod::one_thread});
  const Sweep& ideal = sweep_of(sweeps, is_gpu ? Route{Direction::up, CopyMethod::pinned}
                                               : Route{Direction::within, CopyMethod::plain});
  judge_causes(usual, ideal, findings);
  judge_first_use(sweeps, findings);
  // Binding moves only the calling thread, so on a host the copy must be that thread's alone.
  study_variation(is_gpu ? ideal : usual, options.samples, findings);
  return findings;
}

}  // namespace emmsp::bench
