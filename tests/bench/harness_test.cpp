#include <poll.h>
#include <unistd.h>

#include <array>

#include "bench/harness/measure.hpp"
#include "bench/harness/peak.hpp"
#include "bench/harness/progress.hpp"
#include "bench/harness/publish.hpp"
#include "emmsp/error.hpp"
#include "inspect.hpp"
#include "support/catch.hpp"

using namespace emmsp;
using namespace emmsp::bench;

namespace {

Findings two_sections() {
  Findings findings{"Why?"};
  findings.add_section("a", "First").add({{"name", "x,y"}}, {9, {0.001, 0.002, 0.003}});
  findings.add_section("b", "Second").rows = {{{"name", "z"}, {"rate", 1.23456}}};
  findings.verdict = {"Because <of this>."};
  return findings;
}

const device::Description made_up_machine{"1.0", "4.6.1", "CUDA", "GPU", "CPU", "avx2", 8, 0, true};

std::string written_as(report::Format format) {
  report::StringSink sink;
  write_findings(two_sections(), made_up_machine, format, sink);
  return sink.text;
}

}  // namespace

TEST_CASE("a measurement warms up, repeats and checks") {
  std::string calls;
  TimedWork trial{[&] { calls += 'r'; }, [&] { return !(calls += 'c').empty(); },
                  [&] { calls += 'p'; }};
  CHECK(measure("It", trial, {2}).samples.size() == 2);
  CHECK(calls == "prcprcprc");

  calls.clear();
  trial.check_every_run = false;
  measure("It", trial, {3});
  CHECK(calls == "prcprprprc");
}

TEST_CASE("without --repeats, a slow first run is the only one") {
  int runs = 0;
  const TimedWork trial{[&] { ++runs; }, [] { return true; }};
  CHECK(measure("It", trial, {.seconds = 0}).samples.size() == 1);
  CHECK(runs == 1);
  CHECK(measure("It", trial, {.seconds = 0, .may_run_once = false}).samples.size() == 3);
}

TEST_CASE("a wrong result in any run is an error") {
  for (int wrong_run = 1; wrong_run <= 3; ++wrong_run) {
    int runs = 0;
    const TimedWork trial{[&] { ++runs; }, [&] { return runs != wrong_run; }};
    CHECK_THROWS_AS(measure("It", trial, {2}), Error);
  }
}

TEST_CASE("the peak kernel does the multiply-adds that it claims") {
  for (const FloatFormat precision : {FloatFormat::float32, FloatFormat::float64}) {
    const TimedWork trial = peak_trial(precision).trial;
    trial.run();
    CHECK(trial.check());
    CHECK_FALSE(trial.check());
  }
}

TEST_CASE("CSV holds every section under one header, with the machine last") {
  CHECK(written_as(report::Format::csv) ==
        "section,name,runs,median-ms,spread-percent,rate,"
        "backend,device,cpu,threads,instruction-set,kokkos,version\n"
        "a,\"x,y\",3,2,50,,CUDA,GPU,CPU,8,avx2,4.6.1,1.0\n"
        "b,z,,,,1.23456,CUDA,GPU,CPU,8,avx2,4.6.1,1.0\n");
}

TEST_CASE("a table and a page name the machine, round the figures and give the verdict") {
  const std::string table = written_as(report::Format::table);
  CHECK(table.starts_with("Why?\nGPU with CPU, 8 host threads"));
  CHECK(mentions({table}, " 1.23\n"));
  CHECK(table.find("\nVerdict\n- Because <of this>.\n") < table.find("median-ms"));
  CHECK(mentions({findings_page(two_sections(), made_up_machine)}, "Because "));
  CHECK_FALSE(mentions({findings_page(two_sections(), made_up_machine)}, "<of this>"));
}

TEST_CASE("progress reaches a pipe while one measurement is still running") {
  std::array<int, 2> ends{};
  REQUIRE(::pipe(ends.data()) == 0);
  const int standard_error = ::dup(STDERR_FILENO);
  ::dup2(ends[1], STDERR_FILENO);
  std::string text;
  {
    const ProgressLines progress(std::chrono::milliseconds(5));
    const auto await_line = [&] {
      pollfd readable{ends[0], POLLIN, 0};
      for (char byte = 0; !text.ends_with("The slow kernel\n") && text.size() < 100'000 &&
                          ::poll(&readable, 1, 20'000) == 1 && ::read(ends[0], &byte, 1) == 1;) {
        text += byte;
      }
    };
    measure("The slow kernel", {await_line, [] { return true; }}, {.repeats = 1});
  }
  ::dup2(standard_error, STDERR_FILENO);
  for (const int descriptor : {standard_error, ends[0], ends[1]}) ::close(descriptor);
  CHECK(text.starts_with("progress: "));
  CHECK(text.ends_with(": The slow kernel\n"));
}

TEST_CASE("verdicts word their figures") {
  CHECK(figure(123456) == "123000");
  CHECK(duration_text(2.5e-5) == "25 µs");
  CHECK(size_text(1 << 26) == "64 MiB");
  CHECK(speed_text(1, 4) == "4 times as fast");
  CHECK(speed_text(3, 2) == "1.5 times as slow");
  CHECK(speed_text(1.05, 1) == "about as fast");
}
