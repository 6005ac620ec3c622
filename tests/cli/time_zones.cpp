// --tz, and forecasts during which the clocks change.
#include <functional>

#include "cli/clocks.hpp"
#include "cli/fixtures.hpp"

namespace emmsp::test {
namespace {

using Spelling = std::function<std::string(std::int64_t instant)>;

/// The minute of the local day.
double minute_at(const Clocks& clocks, std::int64_t instant) {
  const std::int64_t minute = clocks.local(instant) % a_day / 60;
  return static_cast<double>(minute);
}

/// Rows from one instant to before another, whose value is the minute of the local day.
std::string minutes(const Clocks& clocks, std::int64_t from, std::int64_t to, std::int64_t step,
                    const Spelling& spell) {
  std::string text = "ds,y\n";
  for (std::int64_t time = from; time < to; time += step)
    text += spell(time) + "," + std::to_string(minute_at(clocks, time)) + "\n";
  return text;
}

std::vector<Spelling> spellings(const Clocks& clocks) {
  return {[&](std::int64_t time) { return clocks.stamp(time); },
          [](std::int64_t time) { return clock_text(time) + "Z"; },
          [](std::int64_t time) { return std::to_string(time); },
          [&](std::int64_t time) { return clock_text(clocks.local(time)); }};
}

const std::string by_day = " --model seasonal-naive --level none";

}  // namespace

TEST_CASE("coming steps are consecutive instants, each with the value of its local time") {
  const Workplace place;
  for (const Clocks* clocks : {&berlin, &new_york, &santiago}) {
    for (const std::int64_t change : {clocks->forward, clocks->back}) {
      for (const Spelling& spell : spellings(*clocks)) {
        for (const auto& [step, lead] : {std::pair{an_hour, 5 * an_hour},
                                         {an_hour, an_hour},
                                         {an_hour, -an_hour},
                                         {an_hour / 4, 2 * an_hour}}) {
          const std::int64_t start = change - lead;
          place.write("in.csv", minutes(*clocks, start - 4 * a_day, start, step, spell));
          const Lines out =
              place.lines("emmsp forecast in.csv -H 20 --tz " + clocks->name + by_day);
          CAPTURE(clocks->name, spell(start), step);
          REQUIRE(out.size() == 21);
          for (int h = 0; h < 20; ++h) {
            CHECK(field(out[h + 1], 1) == clocks->stamp(start + h * step));
            CHECK(number(out[h + 1], 2) == minute_at(*clocks, start + h * step));
          }
        }
      }
    }
  }
}

TEST_CASE("a series that ends in the first pass of an hour goes on with the second") {
  const Workplace place;
  for (const Spelling& spell : spellings(berlin)) {
    const std::int64_t start = berlin.back - an_hour / 2;
    place.write("in.csv", minutes(berlin, start - 3 * a_day, start, an_hour / 4, spell));
    const Lines out = place.lines("emmsp forecast in.csv -H 8 --tz Europe/Berlin" + by_day);
    REQUIRE(out.size() == 9);
    for (int h = 0; h < 8; ++h)
      CHECK(field(out[h + 1], 1) == berlin.stamp(start + h * an_hour / 4));
    CHECK(number(out[8], 2) == 195);
  }
}

TEST_CASE("six-hourly rows keep to the clock whose midnight they count from") {
  const Workplace place;
  const auto next = [&](std::int64_t end) {
    place.write("in.csv", minutes(berlin, end - 9 * a_day, end, 6 * an_hour, spellings(berlin)[0]));
    return field(place.lines("emmsp forecast in.csv -H 2 --tz Europe/Berlin" + by_day).at(2), 1);
  };
  CHECK(next(utc_seconds(2024, 3, 30, 23)) == "2024-03-31 06:00:00+02:00");
  CHECK(next(utc_seconds(2024, 3, 31, 0)) == "2024-03-31 08:00:00+02:00");
}

TEST_CASE("the default model keeps a peak at 08:00, in a batch and from a config file too") {
  const Workplace place;
  for (const std::int64_t change : {berlin.forward, berlin.back}) {
    std::string text = "ds,y\n";
    for (std::int64_t time = change - 30 * a_day; time < change - 9 * an_hour; time += an_hour)
      text += berlin.stamp(time) + (minute_at(berlin, time) == 480 ? ",100\n" : ",20\n");
    place.write("in.csv", text);
    const Lines out = place.lines("emmsp forecast in.csv -H 48 --tz Europe/Berlin");
    REQUIRE(out.size() == 49);
    for (std::size_t row = 1; row < out.size(); ++row)
      CHECK(number(out[row], 2) == Approx(has(out[row], " 08:00") ? 100 : 20).margin(3));
    place.write("tz.toml", "format_version = 2\ntz = \"Europe/Berlin\"\nhorizon = 48\n");
    CHECK(place.lines(
              "emmsp batch in.csv --config tz.toml --out out --overwrite; cat out/forecasts.csv") ==
          out);
    place.expect_refusal("emmsp batch in.csv -H 48 --out out --resume", 1, "--tz was");
    CHECK(place.lines("emmsp explain in.csv --config tz.toml").size() > 2);
    CHECK(place.lines("emmsp forecast in.csv --config tz.toml --report page.html") == out);
    CHECK(has(place.read("page.html"), " 2024 08:00</dd>"));
  }
}

TEST_CASE("days and their sums have 23 or 25 hours, and hours are elapsed ones") {
  const Workplace place;
  for (const auto& [midnight, hours] :
       {std::pair{berlin.forward - 2 * an_hour, 23}, {berlin.back - 3 * an_hour, 25}}) {
    place.write("in.csv",
                minutes(berlin, midnight - 4 * a_day, midnight, an_hour, spellings(berlin)[1]));
    const std::string forecast = "emmsp forecast in.csv --tz Europe/Berlin" + by_day;
    CHECK(std::ssize(place.lines(forecast + " -H 1d")) == 1 + hours);
    CHECK(place.lines(forecast + " -H 24h").size() == 1 + 24);
    const double usual = 60 * 23 * 24 / 2.0, changed = usual + (hours - 24) * 120;
    const Lines sums = place.lines(forecast + " -H 2d --summarize sum:1d");
    REQUIRE(sums.size() == 3);
    CHECK(number(sums[1], 2) == Approx(changed));
    CHECK(field(sums[2], 1) == berlin.stamp(midnight + hours * an_hour));
    CHECK(number(sums[2], 2) == Approx(usual));
    CHECK(number(place.lines(forecast + " -H 1d --summarize mean").at(1), 2) ==
          Approx(changed / hours));
  }
}

TEST_CASE("records in UTC are added up by the zone's days, and cut off by its clock") {
  const Workplace place;
  std::string text = "ds,y\n";
  for (int hour = 0; hour < 4 * 24 + 1; ++hour)
    text += clock_text(utc_seconds(2024, 10, 31, 4 + hour)) + "Z,1\n";
  place.write("in.csv", text);
  const std::string naive =
      "emmsp forecast in.csv --model naive --level none -H 1 --tz America/New_York";
  CHECK(place.lines(naive + " --freq D --agg sum").at(1) == "y,2024-11-04,25");
  CHECK(place.lines(naive + " --cutoff '2024-11-02 12:00'").at(1) ==
        "y,2024-11-02 13:00:00-04:00,1");
}

TEST_CASE("a factor's coming rows meet their steps, however their times are written") {
  const Workplace place;
  for (const std::int64_t change : {berlin.forward, berlin.back}) {
    const std::int64_t start = change - 6 * an_hour;
    std::mt19937 random(3);
    std::vector<int> coming(12);
    std::string past = "ds,y,x\n";
    for (std::int64_t time = start - 20 * a_day; time < start; time += an_hour) {
      const auto x = random() % 50;
      past +=
          berlin.stamp(time) + "," + std::to_string(100 + 2 * x) + "," + std::to_string(x) + "\n";
    }
    // Both passes of the repeated hour get one forecast, so they get one value here.
    for (int h = 0; h < 12; ++h)
      coming[h] = static_cast<int>(minute_at(berlin, start + h * an_hour)) / 60 * 17 % 50;
    const auto check = [&](const std::string& flags) {
      const Lines out = place.lines("emmsp forecast in.csv -H 12 --tz Europe/Berlin " + flags);
      REQUIRE(out.size() == 13);
      for (int h = 0; h < 12; ++h)
        CHECK(number(out[h + 1], 2) == Approx(100 + 2 * coming[h]).margin(6));
    };
    place.write("in.csv", past);
    for (const Spelling& spell : spellings(berlin)) {
      std::string future = "ds,x\n";
      for (int h = 0; h < 12; ++h)
        future += spell(start + h * an_hour) + "," + std::to_string(coming[h]) + "\n";
      place.write("future.csv", future);
      check("--future future.csv");
    }
    for (int h = 0; h < 12; ++h)
      past += berlin.stamp(start + h * an_hour) + ",," + std::to_string(coming[h]) + "\n";
    place.write("in.csv", past);
    check("--exog x");
    CHECK(place.lines("emmsp explain in.csv -H 12 --tz Europe/Berlin --exog x").size() > 2);
  }
}

TEST_CASE("daily coming rows in another zone land on their own days") {
  const Workplace place;
  const auto midnight = [](int day) { return utc_seconds(2024, 1, day) + 5 * an_hour; };
  std::string past = "ds,y,x\n";
  for (int day = 1; day <= 40; ++day)
    past += new_york.stamp(midnight(day)) + "," + std::to_string(day * day % 11) + "," +
            std::to_string(day * day % 11) + "\n";
  place.write("in.csv", past);
  const auto forecast = [&](const Spelling& spell, const std::string& flags) {
    std::string future = "ds,x\n";
    for (int day = 41; day <= 44; ++day)
      future += spell(midnight(day)) + "," + std::to_string(day % 3 * 4) + "\n";
    place.write("future.csv", future);
    return place.lines("emmsp forecast in.csv -H 3 --future future.csv" + flags);
  };
  const Lines expected = forecast([](std::int64_t time) { return clock_text(time, "%F"); }, "");
  for (const std::string flags : {"", " --tz America/New_York"}) {
    CHECK(forecast([](std::int64_t time) { return clock_text(time - 8 * an_hour) + "-08:00"; },
                   flags) == expected);
    CHECK(forecast([](std::int64_t time) { return clock_text(time, "%F 00:00:00Z"); }, flags) ==
          expected);
  }
}

TEST_CASE("what a zone cannot settle is said") {
  const Workplace place;
  const std::int64_t change = berlin.forward;
  place.write("in.csv",
              minutes(berlin, change - 3 * a_day, change + a_day, an_hour, spellings(berlin)[0]));
  CHECK(has(place.run("emmsp inspect in.csv").err, "--tz is needed"));
  CHECK(place.run("emmsp inspect in.csv --tz Europe/Berlin").err.empty());
  place.expect_refusal("emmsp forecast in.csv --tz Europe/Bern", 2, "--tz takes a zone");
  place.expect_refusal("emmsp forecast wave.csv --tz UTC", 1, "--tz needs timestamps");
  place.write("in.csv", minutes(berlin, change - 3 * a_day, change + a_day, an_hour,
                                [](std::int64_t time) { return clock_text(time); }));
  CHECK(has(place.run("emmsp inspect in.csv --tz Europe/Berlin").err,
            "left out 1 value at a time that the clocks of --tz skip, first at 2024-03-31 02:00"));
}

}  // namespace emmsp::test
