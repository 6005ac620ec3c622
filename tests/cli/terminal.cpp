#include "cli/fixtures.hpp"

using namespace emmsp::test;

TEST_CASE_METHOD(Workplace, "a terminal gets a chart above a table") {
  if (run("command -v script").status != 0) return skip("no script program");
  const auto on_terminal = [&](const std::string& variables, const std::string& options) {
    return run("unset NO_COLOR; TERM=xterm " + variables +
               " script -qec 'emmsp forecast wave.csv " + options + "' /dev/null")
        .out;
  };
  const std::string screen = on_terminal("LC_ALL=C.UTF-8", "");
  CHECK(has(screen, "\nunique_id   ds"));
  CHECK(screen.find("└─") < screen.find("unique_id"));
  CHECK(has(screen, "\x1b[1;34m"));

  const std::string plain = on_terminal("LC_ALL=C NO_COLOR=1", "");
  CHECK(has(plain, "+---"));
  CHECK_FALSE(has(plain, "\x1b[1"));

  const std::string csv = on_terminal("", "--format csv");
  CHECK(has(csv, "unique_id,ds,emmsp"));
  CHECK_FALSE(has(csv, "the last"));
}

TEST_CASE_METHOD(Workplace, "a table fits the terminal, and is left whole for a file") {
  if (run("command -v script").status != 0) return skip("no script program");
  for (const std::string command : {"forecast", "backtest", "matches", "inspect"}) {
    write("narrow.sh",
          "stty cols 50; verb=" + command +
              "; emmsp $verb ramp.csv -q; emmsp $verb ramp.csv -q --format table -o $verb");
    const Lines screen =
        lines("LC_ALL=C NO_COLOR=1 script -qec 'sh narrow.sh' /dev/null | tr -d '\r'");
    CHECK(screen.size() >= 3);
    for (const std::string& line : screen) CHECK(line.size() <= 50);
  }
  CHECK(split(read("forecast"), '\n').at(0).ends_with("emmsp-lo-95  emmsp-hi-95"));
}

TEST_CASE_METHOD(Workplace, "long work shows its progress on a terminal only") {
  if (run("command -v script").status != 0) return skip("no script program");
  // A reader that dawdles makes the work long on any machine, once a block of rows is written.
  // With more threads, one of them would wait for it in place of the work.
  write("slow.sh",
        "emmsp backtest wave.csv --model naive -H 96 --level none --origins 400 --stride 1 "
        "--threads 1 --predictions - |"
        "{ head -1; sleep 0.6; cat; } > /dev/null");
  CHECK(has(run("TERM=xterm script -qec 'sh slow.sh' /dev/null").out, " s left"));
  CHECK(run("sed 's/naive/naive -q/' slow.sh >quiet.sh; TERM=xterm script -qec 'sh quiet.sh' "
            "/dev/null")
            .out.empty());
  CHECK_THAT(run("TERM=xterm sh slow.sh").err, Catch::Matchers::Equals(""));
}
