// From rows to a regular series: order, repeats, gaps, zones, --freq and --cutoff.
#include "io/reading.hpp"

namespace emmsp::test {

TEST_CASE("the date order is the one that gives a regular grid") {
  std::string monthly = "ds,y\n";
  for (int month = 1; month <= 12; ++month)
    monthly += fmt::format("01/{:02}/2020,{}\n", month, month);
  CHECK(next_stamp(load(monthly + "01/01/2021,13\n").series.at(0)) == "2021-02-01");
  check_has(refusal(monthly), {"line 3", "01/02/2020", "--date-order mdy"});
  CHECK(next_stamp(load(monthly, "date-order=mdy").series.at(0)) == "2020-01-13");
  CHECK(next_stamp(load(rows("%d/%m/%Y %R,{0}", 72)).series.at(0)) == "2024-01-04 00:00:00");
  CHECK(next_stamp(load(rows("%m/%d/%Y,%R,{0}", 72)).series.at(0)) == "2024-01-04 00:00:00");
  CHECK(next_stamp(load(rows("%y/%m/%d,{0}", 60, day)).series.at(0)) == "2024-03-01");
}

TEST_CASE("the date order is decided over the whole column") {
  // The sample holds 1 February alone, which reads both ways.
  const std::string text = rows("%m/%d/%Y %T,{0}", 40'000, 30, seconds_at(2024, 2, 1));
  CHECK(load(text).series.at(0).timeline.format(0) == "2024-02-01 00:00:00");
  check_has(refusal(rows("%m/%d/%Y,{0}", 31, day) + "13/02/2024,5\n"), {"line 32"});
}

TEST_CASE("stamps with offsets are instants") {
  const std::string text =
      "ds,y\n2023-10-29T01:00+02:00,1\n2023-10-29T02:00+02:00,2\n2023-10-29T02:00+01:00,3\n2023-10-"
      "29T03:00+01:00,4\n";
  CHECK(outcome(text) == "y: 1 2 3 4 > 2023-10-29 04:00:00+01:00");
  CHECK(notes_on(text).empty());
  CHECK(load(text).series.at(0).timeline.format(1) == "2023-10-29 02:00:00+02:00");
  CHECK(outcome(text, "cutoff=2023-10-29T00:00Z") == "y: 1 2 > 2023-10-29 03:00:00+02:00");
  CHECK(outcome("ds,y\n2024-01-01T00:00Z,1\n2024-01-01T00:30Z,2\n") ==
        "y: 1 2 > 2024-01-01 01:00:00Z");
  CHECK(
      outcome(
          "ds,y\n2024-03-07 00:00-05:00,1\n2024-03-08 00:00-05:00,2\n2024-03-11 00:00-04:00,3\n") ==
      "y: 1 2 3 > 2024-03-12");
  check_has(refusal(text + "2023-10-29T04:00,5\n"), {"line 6", "offset"});
}

TEST_CASE("clock changes leave the daily cycle in place") {
  const std::int64_t start = seconds_at(2023, 3, 20);
  std::string text = "ds,y\n";
  for (std::int64_t time = start; time < seconds_at(2023, 11, 1); time += hour) {
    const std::string stamp = spell(time);
    if (stamp != "2023-03-26 02:00:00") text += spell(time, "%F %T,%H\n");
    if (stamp == "2023-10-29 02:00:00") text += stamp + ",4\n";
  }
  const io::Data data = load(text);
  const grid::TimedSeries& series = data.series.at(0);
  CHECK(std::isnan(series.values[(seconds_at(2023, 3, 26) - start) / hour + 2]));
  CHECK(series.values[(seconds_at(2023, 10, 29) - start) / hour + 2] == 3);
  CHECK(series.values.size() % 24 == 0);
  CHECK(series.values.back() == 23);
  check_has(notes_on(text), {"clock went back, first 2023-10-29 02:00:00",
                             "2023-03-26 02:00:00 may be the hour that a clock change skipped"});
}

TEST_CASE("weekdays with holidays, newest first, are business days") {
  CHECK(outcome("ds,y\n2024-01-19,5\n2024-01-18,4\n2024-01-17,3\n2024-01-16,2\n2024-01-12,1\n") ==
        "y: 1 _ 2 3 4 5 > 2024-01-22");
  std::string text;
  for (std::int64_t time = new_year; time < new_year + 26 * 7 * day; time += day) {
    if (!on_weekend(time) || time == new_year + 12 * day) text += spell(time, "%F,1\n");
  }
  CHECK(load(text).series.at(0).values.size() == 26 * 5);
  check_has(notes_on(text), {"1 weekend row", "line 11", "--freq D"});
}

TEST_CASE("a long gap does not turn days into business days") {
  CHECK(load(rows("%F,1", 7, day) + rows("%F,1", 14, day, new_year + 700 * day), "freq=D")
            .series.at(0)
            .values.size() == 714);
  check_has(refusal(rows("%F,1", 7, day) + rows("%F,1", 14, day, new_year + 700 * day)),
            {"--freq 1D"});
}

TEST_CASE("rare repeats are averaged, and many ask for an id") {
  const std::string text = "ds,y\n" + rows("%F,{0}", 5, day) + "2024-01-02,3\n2024-01-03,\n";
  CHECK(outcome(text) == "y: 1 2.5 3 4 5 > 2024-01-06");
  check_has(notes_on(text), {"averaged 2 repeated times", "line 7"});
  const std::string stores = "date,store,sales\n" + rows("%F,a,{0}%n%F,b,{0}", 30, day);
  check_has(refusal(stores), {"line 3", "line 2", "--id store"});
  check_has(refusal(stores, "freq=D"), {"--id store"});
  CHECK(load(stores, "id=none").series.at(0).values.size() == 30);
}

TEST_CASE("a change of resolution is named") {
  const std::string hours = "ds,y\n" + rows("%F %T,1", 48),
                    quarters = rows("%F %T,{0}", 96, hour / 4, new_year + 2 * day);
  check_has(refusal(hours + quarters), {"line 51", "from 1 hour to 15 minutes",
                                        "as gaps add --freq 15min", "finer part add --freq 1h"});
  check_has(refusal("ds,y\n" + quarters + rows("%F %T,1", 48, hour, new_year + 3 * day)),
            {"line 99", "from 15 minutes to 1 hour", "finer part add --freq 1h"});
  const io::Data data = load(hours + quarters, "freq=1h");
  const grid::TimedSeries& averaged = data.series.at(0);
  CHECK(averaged.values.size() == 72);
  CHECK(averaged.values[48] == 2.5);
  CHECK(load(hours + quarters, "freq=15min").series.at(0).values.size() == 4 * 72);
}

TEST_CASE("irregular stamps are named, and --freq settles them") {
  const std::string text =
      "ds,y\n2024-01-01 00:00:01,1\n2024-01-01 00:04:58,2\n2024-01-01 00:10:02,3\n2024-01-01 "
      "00:19:59,4\n";
  check_has(refusal(text), {"irregular", "line 4", "--freq none", "--freq 5min"});
  CHECK(outcome(text, "freq=5min") == "y: 1 2 3 _ 4 > 2024-01-01 00:25:00");
  CHECK(outcome(text, "freq=none") == "y: 1 2 3 4 > 5");
  CHECK(outcome(rows("%F,{0}", 14, day), "freq=W") == "y: 4 11 > 2024-01-15");
  CHECK(outcome(rows("%F,{0}", 7, day), "freq=B") == "y: 1 2 3 4 5 > 2024-01-08");
  CHECK(outcome("2024-02-10,1\n2024-03-20,3\n2024-04-02,5\n", "freq=Q agg=mean") ==
        "y: 2 5 > 2024-07-01");
  CHECK(outcome("2024-06-20,1\n2024-06-27,2\n2024-07-03,3\n2024-07-11,4\n", "freq=W") ==
        "y: 1 2 3 4 > 2024-07-18");
}

TEST_CASE("a wrong year is named before it takes memory") {
  const std::string minutes = "ds,y\n" + rows("%F %T,{0}", 500, 60);
  for (const char* flags : {"", "freq=min"})
    check_has(refusal(minutes + "9024-01-01 08:20:00,5\n", flags), {"line 502", "9024"});
  check_has(refusal(minutes + "2023-01-01 08:20:00,5\n"), {"line 502", "before"});
  const std::string days = "ds,y\n" + rows("%F,{0}", 2000, day) + "2031-01-01,5\n";
  check_has(refusal(days), {"line 2002", "--freq 1D"});
  CHECK(next_stamp(load(days, "freq=1D").series.at(0)) == "2031-01-02");
}

TEST_CASE("a series of mostly gaps needs --freq") {
  std::string text;
  for (int i = 0; i < 100; ++i) text += rows("%F %T,{0}", 3, hour, new_year + i * day);
  check_has(refusal(text, "closed=none"),
            {"only 300 of the 2379 points", "--freq none", "--freq 1h"});
  CHECK(load(text, "closed=none freq=1h").series.at(0).values.size() == 2379);
}

TEST_CASE("values end at the cutoff, and factors go on") {
  const std::string text =
      "ds,y,x,open\n2024-01-01,1,10,TRUE\n2024-01-02,,20,FALSE\n2024-01-03,3,30,TRUE\n2024-01-05,,"
      "50,TRUE\n";
  CHECK(outcome(text) == "y: 1 _ 3 > 2024-01-04");
  check_has(notes_on(text), {"dropped 1 row"});
  const io::Data data = load(text, "exog=x,open cutoff=2024-01-02");
  const grid::TimedSeries& series = data.series.at(0);
  CHECK(joined(series.values) == "1");
  CHECK(joined(data.factor(0, 0)) == "10 20 30 _ 50");
  CHECK(joined(data.factor(0, 1)) == "1 0 1 _ 1");
  CHECK(joined(load("y,x\n1,10\n2,20\n3,30\n", "exog=x cutoff=2").factor(0, 0)) == "10 20 30");
  CHECK(outcome("y\n1\n2\n3\n", "cutoff=2") == "y: 1 2 > 3");
  CHECK(outcome("ds,y\n2024-01-31,1\n2024-02-29,2\n2024-03-31,3\n", "cutoff=2024-02") ==
        "y: 1 2 > 2024-03-31");
  CHECK(outcome(rows("%F 16:00,{0}", 3, day), "cutoff=2024-01-02") == "y: 1 2 > 2024-01-03");
  check_has(refusal(text, "cutoff=2020-01-01"), {"no values up to --cutoff"});
}

TEST_CASE("factors reach past a weekend among the future rows") {
  std::string text = "ds,y,x\n";
  for (int week = 0; week < 300; ++week) text += rows("%F,1,2", 5, day, new_year + week * 7 * day);
  text += rows("%F,,3", 9, day, new_year + 2100 * day);
  CHECK(load(text, "exog=x").factor(0, 0).size() == 1507);
}

TEST_CASE("rows after the cutoff change nothing") {
  const std::string past = "ds,y\n" + rows("%F %T,{0}", 24);
  const std::string later = rows("%F %T,oops", 8, 60, new_year + day) + "9024-01-01 00:00:00,1\n";
  CHECK(outcome(past + later, "cutoff=2024-01-01T23:00") == outcome(past));
}

}  // namespace emmsp::test
