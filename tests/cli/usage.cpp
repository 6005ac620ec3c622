#include "cli/fixtures.hpp"

using namespace emmsp::test;

TEST_CASE_METHOD(Workplace, "a slip gets a suggestion and status 2") {
  expect_refusal("emmsp forcast ramp.csv", 2, "Did you mean forecast?");
  expect_refusal("emmsp forecast ramp.csv --horizn 3", 2, "Did you mean --horizon?");
  expect_refusal("emmsp forecast --neighbours=3 ramp.csv", 2, "Did you mean --neighbors?");
  expect_refusal("emmsp forecast ramp.csv --model clasic", 2, "Did you mean classic?");
  expect_refusal("emmsp tune ramp.csv --window 5", 2, "Did you mean --windows?");
  expect_refusal("emmsp forecast ramp.csv --origins 5", 2, "It is an option of 'backtest'");
  expect_refusal("emmsp --threads 2 forecast ramp.csv", 2, "after a command");
  expect_refusal("emmsp", 2, "forecast, explain, matches");
  expect_refusal("emmsp ramp.csv", 2, "forecast, explain, matches");
  expect_refusal("emmsp forecast", 2, "FILE is required");
  expect_refusal("emmsp forecast ramp.csv wave.csv", 2, "wave.csv");
}

TEST_CASE_METHOD(Workplace, "a bad value is refused before the file is read") {
  for (const std::string option :
       {"--horizon 0", "--horizon 999999999", "--level 100", "--floor low", "--period 24,100",
        "--threads 0", "--format xml", "--window -3"}) {
    expect_refusal("emmsp forecast absent.csv " + option, 2, option.substr(2, 5));
  }
  expect_refusal("emmsp tune absent.csv --model auto", 2, "classic");
  expect_refusal("emmsp forecast absent.csv", 1, "absent.csv");
  expect_refusal("sed s/,20/,about/ ramp.csv | emmsp forecast -", 1, "21");
}

TEST_CASE_METHOD(Workplace, "help has examples, and the docs have every flag") {
  CHECK(lines("emmsp --version").at(0).starts_with("emmsp 0."));
  const std::string docs = run(R"(cat "$EMMSP_CHECKOUT"/docs/*.md)").out;
  for (const std::string command :
       {"forecast", "explain", "matches", "backtest", "tune", "inspect", "batch", "info"}) {
    const std::string help = "emmsp " + command + " --help";
    CHECK(has(run(help).out, "Examples:\n  emmsp " + command));
    for (const std::string& flag : lines(help + " | grep -oE -- '--[a-z-]+'")) {
      INFO(flag);
      CHECK(has(docs, flag));
    }
  }
  const std::string manual = run("emmsp --manual").out;
  for (const char* entry : {"-predictions FILE", "-quiet", "-verbose", "-title TEXT", "-unit TEXT"})
    CHECK(has(manual, entry));
}

TEST_CASE_METHOD(Workplace, "bash completes commands, flags and their words") {
  const auto complete = [&](const std::string& words) {
    return lines(R"(. "$EMMSP_CHECKOUT/cmake/packaging/completion.bash"; COMP_WORDS=()" + words +
                 R"()
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _emmsp emmsp "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[*]}")")
        .at(0);
  };
  CHECK(complete("emmsp in") == "inspect info");
  CHECK(complete("emmsp forecast --hor") == "--horizon");
  CHECK(complete("emmsp batch --qui") == "--quiet");
  CHECK(complete("emmsp backtest --tit") == "--title");
  CHECK(complete("emmsp forecast --model ''") ==
        "auto classic seasonal-naive naive analog structural");
  CHECK(complete("emmsp forecast --summarize ''") == "sum mean max min");
  CHECK(complete("emmsp backtest --origins ''") == "all");
  CHECK(complete("emmsp forecast ra").empty());  // Bash then offers file names.
}
