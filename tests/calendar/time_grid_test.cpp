#include <random>
#include <string>
#include <vector>

#include "calendar/infer.hpp"
#include "calendar/parse_time.hpp"
#include "calendar/timeline.hpp"
#include "emmsp/error.hpp"
#include "support/catch.hpp"
#include "support/clock.hpp"

namespace emmsp::calendar {
namespace {

/// The two stamps that follow these.
std::string next_two(const std::vector<std::string>& texts) {
  std::vector<Stamp> stamps;
  stamps.reserve(texts.size());
  for (const std::string& text : texts)
    stamps.push_back(parse_time(text, DateOrder::ymd).value().local);
  const Inference inference = infer_grid(stamps);
  if (inference.regularity != Inference::Regularity::regular) return "irregular";
  const std::int64_t last = inference.grid.index_of(stamps.back());
  const Timeline timeline(inference.grid);
  return timeline.format(last + 1) + ", " + timeline.format(last + 2);
}

std::vector<int> periods_of(const char* frequency) {
  return seasons(parse_frequency(frequency).value()).periods;
}

}  // namespace

TEST_CASE("future stamps follow the calendar") {
  CHECK(next_two({"2023-11-30", "2023-12-31", "2024-01-31"}) == "2024-02-29, 2024-03-31");
  CHECK(next_two({"2023-02-28", "2023-03-31", "2023-04-30"}) == "2023-05-31, 2023-06-30");
  CHECK(next_two({"2023-12-01", "2024-01-01", "2024-02-01"}) == "2024-03-01, 2024-04-01");
  CHECK(next_two({"2023-11-15", "2023-12-15", "2024-02-15"}) == "2024-03-15, 2024-04-15");
  CHECK(next_two({"2023-12-30", "2024-01-30", "2024-02-29"}) == "2024-03-30, 2024-04-30");
  CHECK(next_two({"2023-03-31", "2023-06-30", "2023-09-30"}) == "2023-12-31, 2024-03-31");
  CHECK(next_two({"2023-04-01", "2023-07-01", "2023-10-01"}) == "2024-01-01, 2024-04-01");
  CHECK(next_two({"2021-01-01", "2022-01-01", "2023-01-01"}) == "2024-01-01, 2025-01-01");
  CHECK(next_two({"2021-12-31", "2022-12-31", "2023-12-31"}) == "2024-12-31, 2025-12-31");
  CHECK(next_two({"2024-01-07", "2024-01-14", "2024-01-28"}) == "2024-02-04, 2024-02-11");
  CHECK(next_two({"2024-01-01", "2024-01-29", "2024-02-26"}) == "2024-03-25, 2024-04-22");
  CHECK(next_two({"1969-12-31 22:30", "1969-12-31 23:00"}) ==
        "1969-12-31 23:30:00, 1970-01-01 00:00:00");
  CHECK(next_two({"2024-01-01 00:00:00.5", "2024-01-01 00:00:00.75"}) ==
        "2024-01-01 00:00:01.000, 2024-01-01 00:00:01.250");
}

TEST_CASE("trading days skip weekends") {
  CHECK(next_two({"2024-01-04", "2024-01-05", "2024-01-08", "2024-01-10", "2024-01-11"}) ==
        "2024-01-12, 2024-01-15");
  CHECK(next_two({"2024-01-03", "2024-01-04", "2024-01-05"}) == "2024-01-06, 2024-01-07");
  // The last trading days of months, with Good Friday on 29 March.
  CHECK(next_two({"2024-01-31", "2024-02-29", "2024-03-28", "2024-04-30", "2024-05-31"}) ==
        "2024-06-28, 2024-07-31");
  CHECK(next_two({"2024-01-02", "2024-02-01", "2024-03-01", "2024-04-01"}) ==
        "2024-05-01, 2024-06-03");
}

TEST_CASE("random gaps hide no step") {
  std::mt19937 random(2);
  for (const Stamp step : {one_second, 15 * one_minute, one_hour, one_day, one_week}) {
    for (const unsigned percent_missing : {0, 5, 30, 60}) {
      std::vector<Stamp> stamps;
      for (int i = 0; i < 3000; ++i) {
        if (random() % 100 >= percent_missing) stamps.push_back(i * step);
      }
      const Inference inference = infer_grid(stamps);
      CAPTURE(step, percent_missing);
      CHECK(inference.regularity == Inference::Regularity::regular);
      CHECK(inference.grid.frequency == Frequency{Frequency::Unit::fixed, step});
    }
  }
}

TEST_CASE("a business-day grid agrees with counting days") {
  const std::int64_t start = test::seconds_at(1969, 6, 4);
  const TimeGrid grid{{Frequency::Unit::business_days, 1}, start * one_second, {}};
  std::int64_t index = 0;
  for (std::int64_t seconds = start; index < 600; seconds += test::day) {
    if (test::on_weekend(seconds)) continue;
    REQUIRE(grid.index_of(seconds * one_second) == index);
    REQUIRE(Timeline(grid).format(index++) == test::spell(seconds, "%F"));
  }
}

TEST_CASE("periods follow from the frequency") {
  CHECK(periods_of("min") == std::vector{1440, 10080});
  CHECK(periods_of("30min") == std::vector{48, 336});
  CHECK(periods_of("D") == std::vector{7});
  CHECK(periods_of("M") == std::vector{12});
  CHECK(periods_of("Q") == std::vector{4});
  CHECK(periods_of("W") == std::vector{52});
  CHECK(periods_of("B").empty());
  CHECK(periods_of("Y").empty());
  CHECK(seasons({Frequency::Unit::business_days, 1}).source == Seasons::Source::implied);
  CHECK(seasons({Frequency::Unit::fixed, one_week}).source == Seasons::Source::test);
  CHECK(seasons({Frequency::Unit::fixed, 11 * one_minute}).source == Seasons::Source::detect);
  CHECK(Timeline().seasons().source == Seasons::Source::detect);
}

TEST_CASE("points without stamps count from 1, and stamps end with the year 9999") {
  CHECK(Timeline().format(0) == "1");
  for (const char* frequency : {"Y", "100000W", "B"}) {
    const Timeline timeline({parse_frequency(frequency).value(), 0, {}});
    CHECK_THROWS_AS(timeline.format(100'000'000), Error);
  }
}

TEST_CASE("Clocks go on changing after the years that the system lists") {
  const auto minutes = [](const char* zone, const char* utc) {
    return TimeZone::named(zone)->at(parse_time(utc, DateOrder::ymd).value().local).minutes;
  };
  CHECK(minutes("Europe/Berlin", "2040-03-25 00:59") == 60);
  CHECK(minutes("Europe/Berlin", "2040-03-25 01:00") == 120);
  CHECK(minutes("Australia/Sydney", "2101-01-01") == 660);
  CHECK(minutes("Australia/Sydney", "2101-07-01") == 600);
  CHECK(minutes("Asia/Tokyo", "2040-07-01") == 540);
}

}  // namespace emmsp::calendar
