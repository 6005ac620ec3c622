// --summarize, --calendar, --holidays and explain, through the program.
#include "cli/fixtures.hpp"

namespace emmsp::test {
namespace {

/// Writes pay.csv: 2022 and 2023 to 10 October, about 100 a day, and 50 more on each 15th.
constexpr const char* make_paydays = R"(
  seq 0 647 | sed 's/.*/2022-01-01 + & days/' | date -uf - +%F |
    awk 'BEGIN { print "ds,y"; r = 1 }
         { r = r * 16807 % 2147483647; print $1 "," 98 + r % 5 + 50 * ($1 ~ /15$/) }' >pay.csv
)";

}  // namespace

TEST_CASE_METHOD(Workplace, "a summary has a row for each run, at its first time") {
  const std::string naive = "emmsp forecast ramp.csv --model naive --level none -H 10 --summarize ";
  const std::string header = "unique_id,ds,emmsp";
  CHECK(lines(naive + "sum") == Lines{header, "y,2023-03-01,280"});
  CHECK(lines(naive + "mean") == Lines{header, "y,2023-03-01,28"});
  CHECK(lines(naive + "sum:1w") == Lines{header, "y,2023-03-01,196", "y,2023-03-08,84"});
  CHECK(lines(naive + "max:7") == Lines{header, "y,2023-03-01,28", "y,2023-03-08,28"});
  CHECK(has(run(naive + "sum:7").err, "the last row covers only 3 of its 7 points"));
  CHECK(lines(naive + "none").size() == 11);
}

TEST_CASE_METHOD(Workplace, "a backtest scores and lists summaries") {
  const Lines scores = lines(
      "emmsp backtest ramp.csv --model naive --level none -H 4 --origins 1 --summarize sum:2d "
      "--predictions rows.csv");
  CHECK(number(scores.at(1), 3) == 5);
  const Lines rows = split(read("rows.csv"), '\n');
  CHECK(Lines(rows.begin() + 1, rows.end()) ==
        Lines{"y,2023-02-25,2023-02-24,51,48", "y,2023-02-27,2023-02-24,55,48"});
}

TEST_CASE_METHOD(Workplace, "a summary or calendar that cannot be used is refused") {
  for (const std::string text : {"total", "sum:", "sum:0", "max:1.5d", ":7", "sum:7:7", "''"}) {
    expect_refusal("emmsp forecast absent.csv --summarize " + text, 2, "--summarize");
  }
  expect_refusal("emmsp forecast absent.csv --summarize sum:999999999", 2, "step");
  expect_refusal("emmsp forecast absent.csv --calendar US", 2, "--calendar");
  expect_refusal("emmsp tune ramp.csv --summarize sum", 2, "--summarize");
  expect_refusal("emmsp forecast ramp.csv -H 60 --summarize sum:1M", 1, "same number of points");
  expect_refusal("emmsp forecast ramp.csv --summarize sum:36h", 1, "same number of points");
  expect_refusal("emmsp forecast wave.csv --summarize sum:1d", 1, "--summarize");
  expect_refusal("emmsp explain ramp.csv --model naive", 2, "auto");
}

TEST_CASE_METHOD(Workplace, "explain lists the members, and the dates unless told not to look") {
  REQUIRE(run(make_paydays).status == 0);
  const Lines rows = lines("emmsp explain pay.csv");
  CHECK(rows.at(0) == "unique_id,kind,name,value");
  double weights = 0;
  for (const std::string& row : rows) weights += field(row, 1) == "member" ? number(row, 3) : 0;
  CHECK(weights == Approx(1).margin(1e-4));
  CHECK(rows.back().starts_with("y,calendar,day 15 of each month,"));
  CHECK(number(rows.back(), 3) == Approx(50).margin(4));
  CHECK(field(lines("emmsp explain pay.csv --calendar none").back(), 1) == "member");

  const std::string payday = "emmsp forecast pay.csv | grep 2023-10-15";
  CHECK(number(lines(payday).at(0), 2) == Approx(150).margin(4));
  const Lines listed = lines(
      "{ echo date,name; grep -o '^.*-15' pay.csv | sed 's/$/,pay/'; } >days.csv\n"
      "emmsp explain pay.csv --calendar none --holidays days.csv | grep ,holiday,pay,");
  CHECK(number(listed.at(0), 3) == Approx(50).margin(4));
}

TEST_CASE_METHOD(Workplace, "summaries and the calendar reach batches and config files") {
  REQUIRE(run(make_paydays).status == 0);
  write("batch.toml",
        "format_version = 2\nhorizon = 14\nsummarize = 'max:1w'\ncalendar = 'none'\n");
  const std::string flags = " pay.csv -H 14 --summarize max:1w";
  const Lines expected = lines("emmsp forecast" + flags + " --calendar none");
  CHECK(expected.size() == 3);
  CHECK(lines("emmsp batch --config batch.toml pay.csv --out a && cat a/forecasts.csv") ==
        expected);
  const Lines with_dates = lines("emmsp forecast" + flags);
  CHECK(with_dates != expected);
  CHECK(lines("emmsp batch" + flags + " --out b && cat b/forecasts.csv") == with_dates);
}

}  // namespace emmsp::test
