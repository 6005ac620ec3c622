// Runs the commands of README.md and docs/jobs.md as they are written.
#include "cli/fixtures.hpp"

using namespace emmsp::test;

namespace {

/// A filter that keeps the inside of a page's code blocks in one language.
std::string blocks_in(const std::string& language) {
  return " | sed -n '/^```" + language + "/,/^```$/{/^```/!p}'";
}

/// A script that runs the shell commands that `source` prints.
std::string running(const std::string& source) {
  return R"(ln -sfn "$EMMSP_CHECKOUT/data" data; )" + source +
         " > job.sh; test -s job.sh && bash -e -o pipefail job.sh";
}

/// A script that runs the code blocks of the section whose heading starts with `words`.
std::string job(const std::string& words) {
  return running("sed -n '/^## " + words + R"(/,/^## /p' "$EMMSP_CHECKOUT/docs/jobs.md")" +
                 blocks_in("sh"));
}

std::string line_starting(const Lines& printed, const std::string& start) {
  INFO(start);
  const auto found =
      std::ranges::find_if(printed, [&](const auto& line) { return line.starts_with(start); });
  REQUIRE(found != printed.end());
  return *found;
}

}  // namespace

TEST_CASE_METHOD(Workplace, "the README's commands run, and print the rows that it shows") {
  const std::string readme = R"(cat "$EMMSP_CHECKOUT/README.md")";
  // The lines that build and test have brought us here.
  const Lines printed = lines(running(readme + blocks_in("sh") + " | grep -v '^cmake/'"));
  CHECK(has(read("forecast.html"), "<svg"));
  CHECK(number(line_starting(printed, "y,auto,30,"), 3) <
        number(line_starting(printed, "y,seasonal-naive,30,"), 3));

  const Lines shown = lines(readme + blocks_in("text") + " | grep 2025 | tr -s ' ' ,");
  REQUIRE(shown.size() == 4);
  for (const std::string& row : shown) {
    const std::string real = line_starting(printed, field(row, 0) + "," + field(row, 1));
    for (const std::size_t column : {2, 3, 4})
      CHECK(number(row, column) == Approx(number(real, column)).epsilon(0.05));
  }
}

TEST_CASE_METHOD(Workplace, "every worked job has a test here") {
  CHECK(lines(R"(grep '^## ' "$EMMSP_CHECKOUT/docs/jobs.md")").size() == 5);
}

// The true values below follow from the constants in data/make_shops.py.

TEST_CASE_METHOD(Workplace, "the worked promotion plan gains what the elasticities say") {
  const Lines factors = lines(job("A promotion") + " 2>&1");
  REQUIRE(factors.size() == 6 * 2);  // So there is no note either.
  for (const std::string& row : factors) CHECK((number(row, 3) > 0) == (field(row, 2) == "promo"));

  // Coffee's units go with its price to the power of -1.8, and so its revenue with that of -0.8.
  const Lines month = lines(R"(grep '^\*/coffee,2025-02-01' plan.csv)");
  REQUIRE(month.size() == 2);
  CHECK(number(month[1], 2) / number(month[0], 2) == Approx(1.088).margin(0.03));
  CHECK(has(read("plan.html"), "cut"));
}

TEST_CASE_METHOD(Workplace, "the worked fiscal year ends near its budget") {
  CHECK(lines(job("A fiscal") + " 2>&1").empty());
  CHECK(read("year.xlsx").starts_with("PK"));
  CHECK(has(read("year.html"), "Budget"));

  const Lines rows = lines("sed -i 's/-o year.xlsx//' job.sh && bash job.sh");
  CHECK(rows.at(0).ends_with("p-above,to-date"));
  const std::string company = line_starting(rows, "*,*,2024-04-01,");
  const Lines booked =
      lines(R"(awk -F, '$1 ~ /^2024/ && $1 >= "2024-04" { sum += $4 * $5 } END { print sum }' )"
            "data/shops.csv");
  CHECK(number(company, 9) == Approx(std::stod(booked.at(0))).margin(1));
  CHECK(number(company, 8) == Approx(0.5).margin(0.45));
  CHECK(field(line_starting(rows, "north,tea,"), 8).empty());
}

TEST_CASE_METHOD(Workplace, "the worked day-ahead job sees the holiday, and gains by the weather") {
  const Lines scores = lines(job("Day-ahead"));
  REQUIRE(scores.size() == 4);
  CHECK(number(scores[3], 3) < number(scores[1], 3));

  const Lines hours = split(read("load.csv"), '\n');
  CHECK(hours.size() == 1 + 38);
  // Thanksgiving has no evening rush.
  CHECK(number(line_starting(hours, "y,2012-11-22 17:00:00-05:00"), 2) <
        0.7 * number(line_starting(hours, "y,2012-11-21 17:00:00-05:00"), 2));
  CHECK(has(read("load.html"), "Thanksgiving Day"));
}

TEST_CASE_METHOD(Workplace, "the worked stock level lasts about 95% of the time") {
  const Lines count = split(lines(job("Stock")).at(0), ' ');
  const double lasted = std::stod(count.at(0)) / std::stod(count.at(2));
  CHECK(lasted > 0.9);
  CHECK(lasted < 1);

  const Lines stock = split(read("stock.csv"), '\n');
  CHECK(stock.at(0) == "unique_id,ds,emmsp,emmsp-q-95");
  CHECK(stock.size() == 1 + 6);
}

TEST_CASE_METHOD(Workplace, "the worked nightly batch runs night after night, and says nothing") {
  for (int night = 0; night < 2; ++night) CHECK(lines(job("A nightly") + " 2>&1").empty());
  CHECK(split(read("tonight/forecasts.csv"), '\n').size() == 1 + (6 + 6) * 14);
  CHECK(has(read("check/scores.csv"), "south/teapot,auto,4,"));
}
