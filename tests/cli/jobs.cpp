// Runs the commands of docs/jobs.md as they are written.
#include "cli/fixtures.hpp"

using namespace emmsp::test;

namespace {

/// A script that runs the code blocks of the section whose heading starts with `words`.
std::string job(const std::string& words) {
  return R"(ln -sfn "$EMMSP_CHECKOUT/data" data
      sed -n '/^## )" +
         words +
         R"(/,/^## /p' "$EMMSP_CHECKOUT/docs/jobs.md" | sed -n '/^```sh/,/^```$/{/^```/!p}' > job.sh
      test -s job.sh && bash -e -o pipefail job.sh)";
}

}  // namespace

TEST_CASE_METHOD(Workplace,
                 "the worked job on load forecasts a week, its peaks and two backtests") {
  const Lines printed = lines(job("Load"));
  REQUIRE(printed.size() == 8 + 2 + 2);
  CHECK(printed[1].starts_with("y,2012-11-19 00:00:00,"));
  CHECK(number(printed[4], 2) < number(printed[1], 2));  // Thanksgiving's peak is below Monday's.
  CHECK(split(read("week.csv"), '\n').size() == 1 + 168);
  for (const char* words :
       {"Thanksgiving Day", "response to temperature", "response to humidity"}) {
    CHECK(has(read("week.html"), words));
  }
}

TEST_CASE_METHOD(Workplace,
                 "the worked job on stock gives each item's demand and a stock above it") {
  CHECK(lines(job("Stock")).empty());
  CHECK(read("stock.csv").starts_with("unique_id,ds,emmsp,emmsp-q-95\n"));
  CHECK(lines("tail -n +2 stock.csv").size() == 3);
  // Six sales a day, of one or two each.
  const std::string tea = lines("grep tea stock.csv").at(0);
  CHECK(number(tea, 2) == Approx(14 * 6 * 1.5).epsilon(0.2));
  CHECK(number(tea, 3) > number(tea, 2));
}

TEST_CASE_METHOD(Workplace, "the worked plan gains by a price cut, and its landing is in doubt") {
  CHECK(lines(job("A quarter")).empty());
  const Lines quarter = lines(R"(grep '^\*/\*,2025-01-01' plan.csv)");
  REQUIRE(quarter.size() == 2);
  // Units go with the inverse square of the price, so revenue goes with its inverse.
  CHECK(number(quarter[1], 2) / number(quarter[0], 2) == Approx(1 / 0.9).epsilon(0.04));
  const std::string year = lines(R"(grep '^\*,\*,2024-04-01' landing.csv)").at(0);
  CHECK(number(year, 8) == Approx(0.5).margin(0.48));
  CHECK(has(read("landing.html"), "By shop"));
}

TEST_CASE_METHOD(Workplace, "the worked nightly batch runs night after night, and says nothing") {
  for (int night = 0; night < 2; ++night) CHECK(lines(job("A nightly") + " 2>&1").empty());
  CHECK(split(read("tonight/forecasts.csv"), '\n').size() == 1 + 3 * 48);
  CHECK(has(read("check/scores.csv"), "meter-3,auto,7,"));
}
