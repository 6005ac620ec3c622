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

TEST_CASE_METHOD(Workplace, "a closed standard stream changes no output file") {
  // The bad series in shops.csv makes both commands write to standard error.
  const std::string forecast = "emmsp forecast shops.csv -o out.csv --report r.html ";
  const std::string batch = "rm -rf out; emmsp batch shops.csv --out out ";
  REQUIRE_FALSE(run(forecast).err.empty());
  const std::string rows = read("out.csv");
  for (const std::string closed : {"2>&-", ">&-", "<&-", ">&- 2>&-", "<&- 2>&-", "<&- >&- 2>&-"}) {
    INFO(closed);
    CHECK(run(forecast + closed).status == 3);
    CHECK(read("out.csv") == rows);
    CHECK_FALSE(has(read("r.html"), "emmsp: error"));
    CHECK(run(batch + closed).status == 3);
    CHECK(read("out/forecasts.csv") == rows);
  }
}

TEST_CASE_METHOD(Workplace, "using a closed stream is an error") {
  for (const std::string command :
       {"emmsp forecast wave.csv", "emmsp-bench primes --limit 100 --repeats 1"}) {
    expect_refusal(command + " --report r.html >&-", 1, "cannot write standard output");
    expect_refusal(command + " -o out.csv --report /dev/stdout >&-", 1, "cannot write /dev/stdout");
    expect_refusal(command + " -o out.csv --report /dev/stderr 2>&-", 1, "");
    expect_refusal(command + " -o out.csv --report /dev/fd/3 3>&-", 1, "cannot write /dev/fd/3");
  }
  expect_refusal("emmsp forecast - -o out.csv <&-", 1, "standard input");
  CHECK(files().size() == 3);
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

TEST_CASE_METHOD(Workplace, "the longest horizon fits in 100 MB") {
  // Each thread's whole stack counts against the cap, and some MPI libraries start one as they
  // load.
  const std::string capped =
      "ulimit -s 1024 -d 100000; emmsp forecast wave.csv --threads 1 -o out.csv -H ";
  if (run(capped + "1").status != 0) return skip("no run under a cap");
  CHECK(lines(capped + "100000 && wc -l <out.csv") == Lines{"100001"});
}
