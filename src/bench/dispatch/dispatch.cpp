#include "bench/dispatch/dispatch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "bench/dispatch/access.hpp"
#include "bench/dispatch/loops.hpp"
#include "core/wording.hpp"
#include "device/runtime.hpp"

namespace emmsp::bench {
namespace {

const char* loop_name(LoopStyle loop) {
  const char* const names[] = {"serial", "openmp", "range", "team-chunks", "team-per-item"};
  return names[static_cast<int>(loop)];
}

/// Each study adds a section and a sentence of the verdict.
struct DispatchStudies {
  Findings& findings;
  TimingBudget budget;
  int items;
  int host_threads;

  double time(Section& section, const std::string& kernel, int count,
              const TimedWork& trial) const {
    const Timing timing = measure("The kernel '" + kernel + "'", trial, budget);
    section.add({{"kernel", kernel}, {"items", count}}, timing,
                {{"ns-per-item", 1e9 * timing.median() / count}});
    return timing.median();
  }

  double time_loop(Section& section, LoopStyle loop, int count) const {
    return time(section, loop_name(loop), count, loop_trial(loop, count));
  }

  void fixed_costs() const {
    constexpr int barriers = 1000;
    Section& section =
        findings.add_section("fixed-costs", "A launch with next to no work, and barriers");
    if (has_openmp_loop()) time_loop(section, LoopStyle::openmp, host_threads);
    const double range = time_loop(section, LoopStyle::range, host_threads);
    const double team = time_loop(section, LoopStyle::team_per_item, host_threads);
    const double one = time(section, "barriers", 1, barrier_trial(1));
    const double many = time(section, "barriers", barriers + 1, barrier_trial(barriers + 1));
    findings.verdict.push_back(fmt::format(
        "Launching and waiting costs {} with RangePolicy and {} with TeamPolicy. A barrier in a "
        "team of {} costs {}.",
        duration_text(range), duration_text(team), barrier_team_size(),
        duration_text(std::max(0.0, many - one) / barriers)));
  }

  void launch_against_serial() const {
    Section& section =
        findings.add_section("break-even", "A launch against a loop on one host thread");
    report::Line serial{.name = "serial", .style = report::Line::Style::marked};
    report::Line launched{.name = "range", .style = report::Line::Style::marked};
    for (int count = 256; count <= items; count *= 4) {
      serial.x.push_back(count);
      serial.y.push_back(time_loop(section, LoopStyle::serial, count));
      launched.y.push_back(time_loop(section, LoopStyle::range, count));
    }
    launched.x = serial.x;
    const std::optional<double> size = break_even(serial.x, serial.y, launched.y);
    const auto at =
        std::find(serial.x.begin(), serial.x.end(), size.value_or(0)) - serial.x.begin();
    findings.verdict.push_back(
        size ? fmt::format(
                   "A launch pays from {} items on, which is {} of work for one host thread.",
                   *size, duration_text(serial.y[at]))
             : fmt::format("Up to {} items, a launch does not clearly beat one host thread.",
                           serial.x.back()));
    section.charts.emplace_back(report::LineChart{.title = "When a launch pays",
                                                  .x = {.label = "Items", .log = true},
                                                  .y = {.label = "Seconds", .log = true},
                                                  .lines = {serial, launched}});
  }

  void policies() const {
    Section& section = findings.add_section("policies", "One loop, dispatched in each way");
    if (!has_openmp_loop()) {
      findings.notes.emplace_back("this build has no OpenMP, so the hand-written loop is serial.");
    }
    const double by_hand =
        time_loop(section, has_openmp_loop() ? LoopStyle::openmp : LoopStyle::serial, items);
    const double range = time_loop(section, LoopStyle::range, items);
    const double chunks = time_loop(section, LoopStyle::team_chunks, items);
    const double per_item = time_loop(section, LoopStyle::team_per_item, items);
    findings.verdict.push_back(fmt::format(
        "Beside a hand-written loop on the host, RangePolicy is {}, teams that loop over chunks "
        "are {}, and GPU-style teams with an item a thread are {}.{}",
        speed_text(range, by_hand), speed_text(chunks, by_hand), speed_text(per_item, by_hand),
        per_item > 1.5 * chunks ? " With no inner loop, each item pays for a team of its own and "
                                  "nothing is vectorised: give each thread a loop."
                                : ""));
  }

  void lanes_and_layouts() const {
    Section& section = findings.add_section("lanes", "Row sums, by scalar threads and by lanes");
    const auto time_sums = [&](const char* name, Adder adder, Layout layout) {
      return time(section, name, items, row_sums_trial(adder, layout, items));
    };
    const double scalar = time_sums("scalar-contiguous", Adder::scalar, Layout::contiguous);
    const double lanes = time_sums("lanes-contiguous", Adder::lanes, Layout::contiguous);
    const double scalar_strided = time_sums("scalar-strided", Adder::scalar, Layout::strided);
    const double lanes_strided = time_sums("lanes-strided", Adder::lanes, Layout::strided);
    findings.verdict.push_back(fmt::format(
        "Vector lanes are {} as scalar threads on contiguous rows, and {} on strided ones. For a "
        "scalar thread, strided rows, the usual layout on a GPU, are {} as contiguous ones.",
        speed_text(lanes, scalar), speed_text(lanes_strided, scalar_strided),
        speed_text(scalar_strided, scalar)));
  }

  void scratch() const {
    Section& section = findings.add_section("scratch", "Moving sums, with and without scratch");
    const double direct = time(section, "direct", items, moving_sums_trial(false, items));
    const double staged = time(section, "scratch", items, moving_sums_trial(true, items));
    findings.verdict.push_back(fmt::format(
        "Reading through scratch is {} as reading directly.{}", speed_text(staged, direct),
        staged > direct / 1.1 ? " The cache already does that job." : ""));
  }

  void placement() const {
    Section& section = findings.add_section("placement", "Where teams of host threads ran");
    const std::vector<Placement> placements = place_host_teams(2, 2 * host_threads);
    for (const Placement& at : placements) {
      section.rows.push_back(
          {{"launch", at.launch}, {"team", at.team}, {"thread", at.thread}, {"core", at.core}});
    }
    findings.verdict.push_back(judge_placement(placements));
  }
};

}  // namespace

std::optional<double> break_even(std::span<const double> sizes, std::span<const double> serial,
                                 std::span<const double> launched) {
  std::optional<double> size;
  for (std::size_t i = sizes.size(); i > 0 && 1.1 * launched[i - 1] < serial[i - 1]; --i) {
    size = sizes[i - 1];
  }
  return size;
}

std::string judge_placement(std::span<const Placement> placements) {
  struct Thread {
    Placement first;
    bool moved = false;
  };
  std::vector<Thread> threads;
  for (const Placement& at : placements) {
    const auto known = std::find_if(threads.begin(), threads.end(), [&](const Thread& thread) {
      return thread.first.thread == at.thread;
    });
    if (known == threads.end()) {
      threads.push_back({at});
    } else if (known->first.core != at.core) {
      known->moved = true;
    }
  }
  const bool reused = threads.back().first.launch == 0;
  const auto moved = std::count_if(threads.begin(), threads.end(),
                                   [](const Thread& thread) { return thread.moved; });
  return fmt::format(
      "On the host, {} teams ran on {}, {}. {}", placements.size(),
      count_of(threads.size(), "system thread"),
      reused ? "reused from team to team and from launch to launch"
             : "and later launches started new ones",
      moved == 0 ? "None changed core."
                 : fmt::format("{} changed core, which OMP_PROC_BIND=spread prevents.", moved));
}

Findings run_dispatch(const DispatchOptions& options, int repeats) {
  const device::Description machine = device::describe();
  const int items = options.items > 0 ? options.items : machine.is_gpu ? 1 << 24 : 1 << 22;
  Findings findings{"Why is my GPU-style kernel slower on a CPU than plain OpenMP?"};
  const DispatchStudies studies{
      findings, {repeats, 0.2}, items - items % access_block, machine.threads};
  studies.fixed_costs();
  studies.launch_against_serial();
  studies.policies();
  studies.lanes_and_layouts();
  studies.scratch();
  studies.placement();
  return findings;
}

}  // namespace emmsp::bench
