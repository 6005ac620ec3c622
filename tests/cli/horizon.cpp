// -H as a length of time.
#include "cli/fixtures.hpp"

namespace emmsp::test {
namespace {

/// How many steps a naive forecast of these times has, and its last time.
std::string reach(const Workplace& place, const Lines& times, const std::string& flags) {
  std::string text = "ds,y\n";
  for (const std::string& time : times) text += time + ",1\n";
  place.write("in.csv", text);
  const Lines out = place.lines("emmsp forecast in.csv --model naive " + flags);
  return std::to_string(out.size() - 1) + " to " + field(out.back(), 1);
}

}  // namespace

TEST_CASE("a length of time is as many whole steps as it holds") {
  const Workplace place;
  const Lines hours{"2024-02-29 21:00", "2024-02-29 22:00", "2024-02-29 23:00"};
  CHECK(reach(place, hours, "-H 36h") == "36 to 2024-03-02 11:00:00");
  CHECK(reach(place, hours, "-H 90min") == "1 to 2024-03-01 00:00:00");
  CHECK(reach(place, hours, "-H 1M") == "744 to 2024-03-31 23:00:00");
  const Lines days{"2024-01-29", "2024-01-30", "2024-01-31"};
  CHECK(reach(place, days, "-H 30d") == "30 to 2024-03-01");
  CHECK(reach(place, days, "-H '1 month'") == "29 to 2024-02-29");
  CHECK(reach(place, days, "-H 1y") == "366 to 2025-01-31");
  CHECK(reach(place, days, "-H 8w --freq B") == "40 to 2024-03-27");
  CHECK(reach(place, days, "-H 4d --freq B") == "2 to 2024-02-02");
  CHECK(reach(place, {"2024-01-07", "2024-01-14", "2024-01-21"}, "-H 1y") == "52 to 2025-01-19");
  CHECK(reach(place, {"2023-12-31", "2024-01-31", "2024-02-29"}, "-H 2y") == "24 to 2026-02-28");
  CHECK(reach(place, {"2023Q1", "2023Q2", "2023Q3"}, "-H 7M") == "2 to 2024-01-01");
}

TEST_CASE("each series of a file gets its own number of steps, in every command") {
  const Workplace place;
  place.write("two.csv",
              "unique_id,ds,y\nd,2024-01-05,1\nd,2024-01-06,2\nd,2024-01-07,3\n"
              "w,2024-01-01,1\nw,2024-01-08,2\nw,2024-01-15,3\n");
  CHECK(place.lines("emmsp forecast two.csv -H 2w | cut -d, -f1 | uniq -c | xargs") ==
        Lines{"1 unique_id 14 d 2 w"});
  for (const std::string command : {"backtest", "tune --windows 2,3", "matches"}) {
    CHECK(place.lines("emmsp " + command + " ramp.csv -H 3d") ==
          place.lines("emmsp " + command + " ramp.csv -H 3"));
  }
}

TEST_CASE("a length of time that cannot be used is refused") {
  const Workplace place;
  place.expect_refusal("emmsp forecast wave.csv -H 3d", 1,
                       "wave.csv: a horizon of 3 days needs timestamps");
  place.expect_refusal("emmsp forecast ramp.csv -H 23h", 1, "shorter than the series' next step");
  place.expect_refusal("emmsp forecast ramp.csv -H 300y", 1, "the limit of 100000 steps");
  for (const std::string length : {"3m", "0d", "h", "1B", "1.5h", "none"})
    place.expect_refusal("emmsp forecast ramp.csv -H " + length, 2, "or a length such as");
}

}  // namespace emmsp::test
