// Steps that are not quite even: half months, 4-4-5 periods, numbered weeks and jittered stamps.
#include <algorithm>
#include <array>
#include <random>

#include "io/reading.hpp"

namespace emmsp::test {
namespace {

/// Checks that the first `count` of some dates are read as a series that goes on with the others.
void check_continues(const std::vector<std::int64_t>& dates, std::size_t count, int period) {
  std::string text = "ds,y\n";
  for (std::size_t i = 0; i < count; ++i) text += spell(dates[i], "%F,1\n");
  for (const char* flags : {"", period == 24 ? "freq=SM" : "freq=445", "agg=sum"}) {
    CAPTURE(spell(dates[0]), spell(dates[1]), flags);
    const io::Data data = load(text, flags);
    const calendar::Timeline& timeline = data.series.at(0).timeline;
    REQUIRE(data.series[0].values.size() == count);
    CHECK(timeline.seasons().periods == std::vector{period});
    for (std::size_t i = 0; i < dates.size(); ++i)
      REQUIRE(timeline.format(static_cast<std::int64_t>(i)) == spell(dates[i], "%F"));
  }
}

/// Three years of two days a month, where 0 is the month's last.
std::vector<std::int64_t> twice_a_month(int first, int second) {
  std::vector<std::int64_t> dates;
  for (int month = 1; month <= 36; ++month) {
    dates.push_back(seconds_at(2021, month, first));
    dates.push_back(seconds_at(2021, month + (second == 0 ? 1 : 0), second));
  }
  return dates;
}

/// The Sunday from three days before a date to three days after it.
std::int64_t nearest_sunday(std::int64_t date) {
  for (date -= 3 * day; spell(date, "%u") != "7";) date += day;
  return date;
}

/// Retailers' years start on the Sunday nearest to February 1, and so 2017 and 2023 have 53 weeks.
std::vector<std::int64_t> retail_periods(std::array<int, 3> weeks) {
  std::vector<std::int64_t> dates;
  for (int year = 2015; year <= 2024; ++year) {
    dates.push_back(nearest_sunday(seconds_at(year, 2, 1)));
    for (int period = 0; period < 11; ++period)
      dates.push_back(dates.back() + weeks[period % 3] * 7 * day);
  }
  return dates;
}

}  // namespace

TEST_CASE("two days of each month are half months") {
  for (const auto& [first, second] : {std::pair{1, 15}, {1, 16}, {15, 0}, {5, 20}, {10, 25}})
    check_continues(twice_a_month(first, second), 31, 24);
  for (std::vector<std::int64_t> paydays : {twice_a_month(15, 0), twice_a_month(1, 15)}) {
    for (std::int64_t& date : paydays) {
      while (on_weekend(date)) date -= day;
    }
    check_continues(paydays, 48, 24);
  }
  CHECK(outcome(rows("%F,1", 40, day), "freq=SM agg=sum") == "y: 15 16 > 2024-02-01");
  const std::string halves =
      "2024-01-01,1\n2024-01-15,2\n2024-02-01,3\n2024-02-15,4\n2024-03-01,5\n2024-03-15,6\n";
  CHECK(outcome(halves, "freq=M agg=sum") == "y: 3 7 11 > 2024-04-01");
  CHECK(outcome(halves + "2024-04-01,7\n", "freq=M agg=sum") == "y: 3 7 11 > 2024-04-01");
  CHECK(outcome(halves + "2024-04-15,8\n") == "y: 1 2 3 4 5 6 _ 8 > 2024-05-01");
  CHECK(outcome(rows("%F,{0}", 6, 14 * day)) == "y: 1 2 3 4 5 6 > 2024-03-25");
}

TEST_CASE("periods of four and five weeks go on in their own order") {
  for (const std::array<int, 3> weeks : {std::array{4, 4, 5}, {4, 5, 4}, {5, 4, 4}}) {
    const std::vector<std::int64_t> dates = retail_periods(weeks);
    check_continues({dates.begin() + 1, dates.begin() + 36}, 20, 12);
    check_continues(dates, 90, 12);
  }
  std::vector<std::int64_t> first_sundays;
  for (int month = 1; month <= 60; ++month)
    first_sundays.push_back(nearest_sunday(seconds_at(2020, month, 4)));
  check_continues(first_sundays, 40, 12);
  check_has(refusal(rows("%F,1", 60, 7 * day), "freq=445 agg=sum"),
            {"--freq 445", "date each row"});
}

TEST_CASE("a short series takes the periods of its file") {
  std::string text = "id,ds,y\n";
  const std::vector<std::int64_t> dates = retail_periods({4, 4, 5});
  for (int i = 0; i < 14; ++i) text += spell(dates[i], i < 13 ? "a,%F,1\n" : "a,%F,1\nb,%F,1\n");
  text += spell(dates[14], "a,%F,1\nb,%F,1\n");
  CHECK(next_stamp(load(text).series.at(1)) == spell(dates[15], "%F"));
}

TEST_CASE("a year and a number up to 53 are a week") {
  for (const char* format : {"%G%V", "%G%V.0", "%G-%V", "%V/%G", "KW %V.%G", "W%V %G"}) {
    CAPTURE(format);
    const io::Data data =
        load("ds,y\n" + rows(format + std::string(",1"), 60, 7 * day, seconds_at(2020, 6, 1)));
    CHECK(data.series.at(0).values.size() == 60);
    CHECK(next_stamp(data.series[0]) == "2021-07-26");
  }
  CHECK(outcome("ds;y\n202,401;1\n202,402;2\n") == "y: 1 2 > 2024-03-01");
  for (const char* header : {"id,202351,202352,202401\n", "id,2023-51,2023-52,2024-01\n"})
    CHECK(outcome(header + std::string("a,1,2,3\n"), "layout=rows") == "a: 1 2 3 > 2024-01-08");
  CHECK(outcome("week,y\n202401,1\n202402,2\n") == "y: 1 2 > 2024-01-15");
  CHECK(outcome("ds,y\n202401,1\n202402,2\n") == "y: 1 2 > 2024-03-01");
  CHECK(outcome("ds,y\n" + rows("%G%V,{0}", 20, 7 * day), "cutoff=202403") ==
        "y: 1 2 3 > 2024-01-22");
  check_has(refusal("ds,y\n202351,1\n202352,1\n202353,1\n202401,1\n"), {"line 4", "ISO 8601"});
  // With many series, the first 2,000 rows reach only the seventh week.
  std::string many = "id,ds,y\n";
  for (int week = 1; week <= 15; ++week) {
    for (int id = 0; id < 300; ++id) many += fmt::format("n{},2024{:02},1\n", id, week);
  }
  CHECK(next_stamp(load(many).series.at(0)) == "2024-04-15");
}

TEST_CASE("stamps that are a little early or late keep their step") {
  std::mt19937 random(2);
  for (const auto& [step, most] :
       {std::pair{hour, 0.003}, {hour, 40.0}, {300, 1.0}, {day, 300.0}}) {
    for (const double sign : {1.0, -1.0}) {
      std::string text = "time,y\n";
      for (int i = 0; i < 100; ++i) {
        const double off = sign * most * static_cast<double>(random() % 4) / 3;
        if (i != 50)
          text += fmt::format("{:.3f},{}\n", static_cast<double>(new_year + i * step) + off, i);
      }
      CAPTURE(step, most, sign);
      const io::Data data = load(text);
      CHECK(data.series.at(0).gaps == 1);
      CHECK(next_stamp(data.series[0]) ==
            spell(new_year + 100 * step, step == day ? "%F" : "%F %T"));
    }
  }
  // A clock that loses a second now and then.
  std::string drifting;
  for (int i = 0; i < 400; ++i) drifting += spell(new_year + 15 * i + i / 70, "%F %T,1\n");
  CHECK(load(drifting).series.at(0).values.size() == 400);
  CHECK(next_stamp(load(drifting).series.at(0)) == "2024-01-01 01:40:05");
  CHECK(load(drifting + "2024-01-01 00:00:16,1\n").series.at(0).values.size() == 400);
  CHECK(outcome(drifting, "freq=30min agg=sum") == "y: 120 120 120 > 2024-01-01 01:30:00");
}

TEST_CASE("days without their year are refused") {
  for (const char* format : {"%d-%b,1", "%b %d,1", "%-d %B,1", "%b-%d,1"}) {
    for (const auto& [count, step] : {std::pair{365, day}, {25, day}, {30, 7 * day}}) {
      CAPTURE(format, count, step);
      check_has(refusal("ds,y\n" + rows(format, count, step)), {"line 2", "the year is missing"});
    }
  }
  check_has(refusal("id,02-Jan,03-Jan,04-Jan\na,1,2,3\n", "layout=rows"), {"the year is missing"});
  CHECK(outcome("ds,y\nNov-23,1\nDec-23,2\nJan-24,3\n") == "y: 1 2 3 > 2024-02-01");
  CHECK(outcome("ds,y\nMar-21,1\nMar-22,2\nMar-23,3\n") == "y: 1 2 3 > 2024-03-01");
}

TEST_CASE("weeks are told from months even if most of them could be months") {
  CHECK(outcome("ds,y\n2023-51,1\n2023-52,2\n2024-01,3\n2024-02,4\n2024-03,5\n") ==
        "y: 1 2 3 4 5 > 2024-01-22");
}

TEST_CASE("years of two digits that pass from 39 to 40 are refused") {
  check_has(refusal("ds,y\nNov-39,1\nDec-39,2\nJan-40,3\n"), {"1940 to 2039", "four digits"});
  check_has(refusal("id,Nov-39,Dec-39,Jan-40\na,1,2,3\n", "layout=rows"), {"four digits"});
  CHECK(outcome("ds,y\nNov-99,1\nDec-99,2\nJan-00,3\n") == "y: 1 2 3 > 2000-02-01");
}

TEST_CASE("days and months that a spreadsheet swapped are refused") {
  for (const int days : {31, 100, 366}) {
    std::vector<std::string> lines;
    for (std::int64_t time = new_year; time < new_year + days * day; time += day)
      lines.push_back(spell(time, spell(time, "%d") <= "12" ? "%Y-%d-%m,1\n" : "%F,1\n"));
    const auto check_refused = [&](const char* line) {
      std::string text = "ds,y\n";
      for (const std::string& one : lines) text += one;
      for (const char* flags : {"", "freq=D", "freq=W agg=sum"}) {
        CAPTURE(days, flags);
        check_has(refusal(text, flags), {line, "day and month are swapped"});
      }
    };
    check_refused("line 3: 2024-02-01 seems to mean 2024-01-02");
    std::ranges::reverse(lines);
    check_refused("line");
    // Once a whole year is sorted, nothing shows the swap.
    std::ranges::sort(lines);
    if (days < 366) check_refused("line");
  }
  // Outages early in a month are no sign of it.
  CHECK(refusal(rows("%F,1", 31, day) + rows("%F,1", 20, day, seconds_at(2024, 2, 10)) +
                rows("%F,1", 297, day, seconds_at(2024, 3, 10))) == "accepted");
}

}  // namespace emmsp::test
