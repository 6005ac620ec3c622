// Closed pipes, full disks, signals and scarce memory.
#include <csignal>

#include "cli/fixtures.hpp"

using namespace emmsp::test;

namespace {

const std::string long_forecast = "emmsp forecast wave.csv --model naive -H 50000 --level none";

}  // namespace

TEST_CASE_METHOD(Workplace, "a closed pipe is quiet") {
  for (const std::string parent : {"", "trap '' PIPE; "}) {
    const Finished finished =
        run(parent + long_forecast + " --report r.html | head -1; exit ${PIPESTATUS[0]}");
    CHECK(finished.status == 128 + SIGPIPE);
    CHECK(finished.out == "unique_id,ds,emmsp\n");
    CHECK_THAT(finished.err, Catch::Matchers::Equals(""));
    CHECK(files().size() == 3);
  }
}

TEST_CASE_METHOD(Workplace, "a failed write harms no earlier result") {
  write("out.csv", "earlier");
  expect_refusal("ulimit -f 64; " + long_forecast + " -o out.csv", 1, "cannot write out.csv");
  expect_refusal("emmsp forecast wave.csv --report out.csv > /dev/full", 1, "No space left");
  expect_refusal("emmsp forecast wave.csv -o out.csv --report absent/r.html", 1, "absent/r.html");
  expect_refusal("emmsp forecast absent.csv -o out.csv", 1, "absent.csv");
  expect_refusal("emmsp --help > /dev/full", 1, "No space left");
  CHECK(read("out.csv") == "earlier");
  CHECK(files().size() == 4);
}

TEST_CASE_METHOD(Workplace, "an output never replaces the input or another output") {
  expect_refusal("emmsp forecast ramp.csv -o ./ramp.csv", 2, "the input and -o");
  expect_refusal("emmsp forecast - --report ramp.csv < ramp.csv", 2, "the input and --report");
  expect_refusal("emmsp backtest ramp.csv -o new --predictions ./new", 2, "-o and --predictions");
  CHECK(read("ramp.csv").starts_with("ds,y\n"));
}

TEST_CASE_METHOD(Workplace, "descriptors and pipes are written in place") {
  const std::string command = "emmsp forecast wave.csv --model naive -H 1 --level none -o ";
  const Lines log =
      lines("{ echo before; " + command + "/dev/stdout; echo after; } > log; cat log");
  REQUIRE(log.size() == 4);
  CHECK(log.front() + log.back() == "beforeafter");
  CHECK(lines("mkfifo pipe; cat pipe & " + command + "pipe; wait; test -p pipe").size() == 2);
}

TEST_CASE_METHOD(Workplace, "a signal leaves no temporary file") {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(signal, SIG_DFL);  // This test may itself run under nohup or in the background.
    // The program waits on the pipe with its outputs open. Job control lets it hear SIGINT.
    const Finished finished =
        run("set -m; mkfifo pipe; emmsp forecast pipe -o out.csv --report r.html & exec 3> pipe\n"
            "ls -A | grep -c tmp; kill -" +
            std::to_string(signal) + " $!; rm pipe; wait $!");
    CHECK(finished.out == "2\n");
    CHECK(finished.status == 128 + signal);
    CHECK(files().size() == 3);
  }
}

TEST_CASE_METHOD(Workplace, "running out of memory is a message") {
  // Sanitizers and GPU runtimes reserve more address space than this just to start.
  const std::string capped = "ulimit -v 100000; ";
  if (run(capped + "emmsp info --threads 1").status != 0) return skip("no run under a cap");
  expect_refusal("yes 1 | head -20000000 > big.csv; " + capped +
                     "emmsp forecast big.csv --threads 1 -o out.csv",
                 1, "memory");
  CHECK(files().size() == 4);
}
