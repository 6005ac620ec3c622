// Stamps whose offset changes with the clocks, and notes about clock changes.
#include "calendar/parse_time.hpp"
#include "io/reading.hpp"

namespace emmsp::test {
namespace {

const std::int64_t spring = seconds_at(2024, 3, 31) + hour;
const std::int64_t autumn = seconds_at(2024, 10, 27) + hour;

/// Rows in Central European time from one instant to before another. A value is its instant.
std::string central_european(std::int64_t from, std::int64_t to, std::int64_t step) {
  std::string text = "ds,y,x\n";
  for (std::int64_t time = from; time < to; time += step) {
    const int hours = time >= spring && time < autumn ? 2 : 1;
    text += fmt::format("{}+0{}:00,{},1\n", spell(time + hours * hour), hours, time);
  }
  return text;
}

std::int64_t instant_of(const std::string& stamp) {
  const calendar::ParsedTime time = calendar::parse_time(stamp, calendar::DateOrder::ymd).value();
  return (time.local - time.zone.offset()) / calendar::one_second;
}

}  // namespace

TEST_CASE("the daily cycle follows local time, and every stamp is its value's own instant") {
  for (const std::int64_t step : {hour, hour / 4}) {
    for (const std::int64_t end : {spring + step, spring + day, autumn + step, autumn + 3 * day}) {
      const io::Data data = load(central_european(spring - 3 * day - 2 * hour, end, step));
      const grid::TimedSeries& series = data.series.at(0);
      const calendar::Timeline& timeline = series.timeline;
      CAPTURE(step, end);
      REQUIRE(timeline.is_evenly_spaced());
      std::int64_t skipped = 0;
      for (std::int64_t i = 0; i < std::ssize(series.values); ++i) {
        REQUIRE(calendar::time_of_day(timeline.local_time(i)) == i * step % day * 1'000'000);
        if (timeline.is_skipped(i)) {
          REQUIRE(std::isnan(series.values[i]));
          ++skipped;
        } else {
          REQUIRE(series.values[i] == static_cast<double>(instant_of(timeline.format(i))));
        }
      }
      CHECK(skipped == hour / step);
      CHECK(instant_of(next_stamp(series)) == end);
      CHECK(series.notes.size() == (end > autumn ? 1 : 0));
    }
  }
}

TEST_CASE("sums keep both passes of the repeated hour") {
  const std::string text = central_european(autumn - 3 * day - 3 * hour, autumn + 22 * hour, hour);
  CHECK(outcome(text, "value=x agg=sum freq=D") == "x: 24 24 24 25 > 2024-10-28");
}

TEST_CASE("rows that are even only as instants stay instants") {
  const io::Data data = load(central_european(spring - 3 * day, spring + 2 * day, 6 * hour));
  CHECK(data.series.at(0).values.size() == 20);
  CHECK(instant_of(next_stamp(data.series[0])) == spring + 2 * day);
  CHECK(!data.series[0].timeline.is_evenly_spaced());
}

TEST_CASE("the factors' future keeps the last value's offset") {
  const io::Data data = load(central_european(spring - 3 * day, autumn + day, hour),
                             "exog=x cutoff=2024-10-27T00:00Z");
  CHECK(instant_of(next_stamp(data.series.at(0))) == autumn);
  CHECK(data.factor(0, 0).size() == data.series[0].values.size() + 24);
}

TEST_CASE("a clock change is named only on a night when clocks changed that way") {
  const auto names_change = [](int month, int date, bool is_repeat) {
    const std::int64_t time = seconds_at(2024, month, date) + 2 * hour;
    return has(notes_on(rows("%F %T,1", is_repeat ? 25 : 24, hour, time - day) +
                        rows("%F %T,1", 24, hour, time + (is_repeat ? 0 : hour))),
               "clock");
  };
  CHECK(names_change(3, 10, false));
  CHECK(names_change(3, 31, false));
  CHECK(names_change(10, 27, true));
  CHECK(names_change(11, 3, true));
  CHECK(!names_change(3, 31, true));
  CHECK(!names_change(10, 27, false));
  for (const bool is_repeat : {false, true}) {
    CHECK(!names_change(2, 11, is_repeat));
    CHECK(!names_change(3, 17, is_repeat));
    CHECK(!names_change(10, 13, is_repeat));
  }
}

}  // namespace emmsp::test
