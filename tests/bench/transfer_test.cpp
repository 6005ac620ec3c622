#include "bench/transfer/transfer.hpp"

#include <filesystem>

#include "bench/transfer/copies.hpp"
#include "bench/transfer/host_room.hpp"
#include "bench/transfer/link_fit.hpp"
#include "device/staged_copy.hpp"
#include "inspect.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

using namespace emmsp;
using namespace emmsp::bench;

TEST_CASE("every route really copies, around the edges of the staging buffers too") {
  std::vector<Route> all = routes();
  all.push_back({Direction::down, CopyMethod::staged});  // Not among a host backend's.
  constexpr std::size_t chunk = device::staging_bytes;
  for (const Route route : all) {
    for (const std::size_t bytes : {std::size_t{8}, chunk - 8, chunk, 3 * chunk + 8}) {
      CAPTURE(route.direction, route.way, bytes);
      const std::optional<TimedWork> trial = copy_trial(route, bytes);
      REQUIRE(trial.has_value());
      trial->run();
      wait_for_device();
      CHECK(trial->check());
      CHECK_FALSE(trial->check());
    }
  }
}

TEST_CASE("a copy that there is no room for is skipped") {
  for (const Route route : routes())
    CHECK_FALSE(copy_trial(route, std::size_t{1} << 50).has_value());
}

TEST_CASE("the room on the host is the least that the system and the control groups allow") {
  const emmsp::test::Sandbox box;
  const std::string root = box.path("");
  const auto write = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories(std::filesystem::path(box.path(name)).parent_path());
    box.write(name, text);
  };
  CHECK(host_bytes_available(root) == SIZE_MAX);
  write("proc/meminfo", "MemTotal: 900 kB\nMemAvailable: 100 kB\n");
  CHECK(host_bytes_available(root) == 102'400);

  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/job/memory.max", "50000\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 8000\nfile 40000\n");
  CHECK(host_bytes_available(root) == 42'000);

  write("proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n");
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "30000\n");
  CHECK(host_bytes_available(root) == 30'000);
}

TEST_CASE("the fit recovers a link's latency and peak") {
  std::vector<CopyTime> times;
  for (int power = 10; power <= 30; power += 2) {
    const double bytes = 1 << power;
    times.push_back({bytes, 1e-5 + bytes / 12e9});
  }
  CHECK(fit_link(times).latency == Approx(1e-5));
  CHECK(fit_link(times).peak == Approx(12e9));
  CHECK(fit_link(times).half_bytes == Approx(120'000));

  times.back().seconds *= 1.02;  // An error of 180 latencies.
  CHECK(fit_link(times).latency == Approx(1e-5).epsilon(0.01));
  CHECK(fit_link(std::vector<CopyTime>{{1000, 1e-6}}).peak == Approx(1e9));
}

TEST_CASE("the peak is no lower than the rate of copies within a cache") {
  std::vector<CopyTime> times;
  for (int power = 10; power <= 26; power += 2) {
    const double bytes = 1 << power;
    times.push_back({bytes, 1e-7 + bytes / (power <= 20 ? 100e9 : 9e9)});
  }
  const LinkFit fit = fit_link(times);
  CHECK(fit.peak == Approx(100e9).epsilon(0.01));
  CHECK(fit.fastest_bytes == 1 << 20);
  CHECK(fit.latency == Approx(1e-7).epsilon(0.01));
  CHECK(fit.half_bytes == Approx(10'000).epsilon(0.03));
}

TEST_CASE("transfer sweeps every route up to the largest size") {
  const Findings findings = run_transfer({.largest_bytes = 10'001, .samples = 20}, 1);
  std::vector<std::int64_t> sizes;
  for (std::size_t i = 0; i < routes().size(); ++i) sizes.insert(sizes.end(), {1024, 4096, 10'000});
  CHECK(column_of<std::int64_t>(findings, "copies", "bytes") == sizes);
  CHECK(column_of<std::int64_t>(findings, "variation", "runs") == std::vector<std::int64_t>{20});
  const bool on_host = routes().front().direction == Direction::within;
  CHECK(mentions(findings.verdict, "real copies between host buffers") == on_host);
}
