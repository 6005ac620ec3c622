// Holidays and working days, where they are more than a single day in a week from Monday to Friday.
#include "forecast/effects/shop.hpp"

namespace samples {
namespace {

using std::chrono::days;

int weekday_of(Day day) { return static_cast<int>(std::chrono::weekday(day).iso_encoding()); }

Day start_of_month(int months_since_2015) {
  return day_of(2015 + months_since_2015 / 12, months_since_2015 % 12 + 1, 1);
}

TEST_CASE("a month's total follows its working days") {
  const auto working_days = [](int month) {
    double count = 0;
    for (Day day = start_of_month(month); day < start_of_month(month + 1); day += days(1))
      count += weekday_of(day) <= 5 ? 1 : 0;
    return 1000 * count;
  };
  Shop shop(60, 12, working_days, 1, 0.005);
  shop.frequency = "M";
  shop.start = start_of_month(0);
  CHECK(shop.worst_miss(emmsp::forecast(shop.series())) < 0.025);
  const auto causes = causes_of(shop.series(), emmsp::Cause::Kind::calendar);
  CHECK(value_of(causes, "one more working day in the month") == Approx(1000).epsilon(0.15));
}

TEST_CASE("a holiday that moves between months takes its effect along") {
  const auto month_of_feast = [](int year) { return year % 3 == 0 ? 0 : 1; };
  Shop shop(
      108, 3, [&](int t) { return t % 12 == month_of_feast(t / 12) ? 700 : 1000; }, 2, 0.01);
  shop.frequency = "M";
  shop.start = start_of_month(0);
  emmsp::Options options;
  for (int year = 0; year < 10; ++year)
    options.events.push_back(
        {start_of_month(12 * year + month_of_feast(year)) + days(11), "feast"});
  CHECK(shop.worst_miss(emmsp::forecast(shop.series(), options)) < 0.05);
}

TEST_CASE(
    "a long fast and the climb before a feast are learnt, though they move through the year") {
  constexpr int lunar_year = 354;
  const auto course = [](int t) {
    const int day = t % lunar_year;
    return day >= 100 && day < 130 ? 50 : (day >= 145 && day < 155 ? 100 + 10 * (day - 144) : 100);
  };
  Shop shop(4 * lunar_year + 90, 70, course, 3);
  emmsp::Options options;
  for (int t = 0; t < 5 * lunar_year; ++t) {
    const int day = t % lunar_year;
    if (day == 155 || (day >= 100 && day < 130))
      options.events.push_back({shop.start + days(t), day == 155 ? "feast" : "fast"});
  }
  CHECK(shop.worst_miss(emmsp::forecast(shop.series(), options)) < 0.1);
}

TEST_CASE("weeks and months may begin before the table of holidays does") {
  Shop weeks(
      4000, 3, [](int /*t*/) { return 100; }, 7);
  weeks.frequency = "W";
  weeks.start = day_of(1945, 1, 1);
  CHECK(weeks.worst_miss(emmsp::forecast(weeks.series(), {.holidays = {"US"}})) < 0.05);
  Shop months(
      100, 3, [](int /*t*/) { return 100; }, 8);
  months.frequency = "M";
  months.start = day_of(1900, 1, 1);
  CHECK(mentions(
      said(emmsp::forecast(months.series(), {.holidays = {"US"}}), emmsp::Note::Kind::holidays),
      "does not reach"));
}

TEST_CASE("a holiday at a country's own weekend changes nothing") {
  // Egypt rests on Friday and Saturday. In 2023, 6 October was a Friday and 23 July a Sunday.
  const Day start = day_of(2015, 1, 1);
  const Day origin = GENERATE(day_of(2023, 10, 4), day_of(2021, 7, 21));
  const std::vector<Picks> fairs{every_year(10, 6), every_year(7, 23), every_year(4, 25)};
  emmsp::Options options{.holidays = {"EG"}};
  const auto is_holiday = [&](Day day) {
    return std::ranges::any_of(fairs, [&](const Picks& picks) { return picks(day); });
  };
  for (Day day = start; day < origin + days(7); day += days(1)) {
    if (is_holiday(day)) options.events.push_back({day, "fair"});
  }
  const auto course = [&](int t) {
    const Day day = start + days(t);
    return weekday_of(day) == 5 || weekday_of(day) == 6 || is_holiday(day) ? 30 : 100;
  };
  Shop shop(static_cast<int>((origin - start).count()), 3, course, 4);
  shop.start = start;
  CHECK(shop.worst_miss(emmsp::forecast(shop.series(), options)) < 0.15);
}

TEST_CASE("China's working Sundays are working days") {
  const Day start = day_of(2021, 3, 1);
  const std::vector worked{day_of(2021, 4, 25), day_of(2021, 5, 8),  day_of(2021, 9, 18),
                           day_of(2021, 9, 26), day_of(2021, 10, 9), day_of(2022, 1, 29),
                           day_of(2022, 1, 30), day_of(2022, 4, 2),  day_of(2022, 4, 24)};
  const auto course = [&](int t) {
    const Day day = start + days(t);
    return weekday_of(day) <= 5 || std::ranges::count(worked, day) > 0 ? 100 : 30;
  };
  Shop shop(static_cast<int>((day_of(2022, 4, 22) - start).count()), 3, course, 5);
  shop.start = start;
  CHECK(shop.worst_miss(emmsp::forecast(shop.series(), {.holidays = {"CN"}})) < 0.15);
}

TEST_CASE(
    "a holiday that is new has the others' effect, and its interval reaches an ordinary day") {
  const double on_holidays = GENERATE(0.0, 40.0);
  const auto is_holiday = [](int t) { return t % 50 == 3; };
  Shop shop(
      300, 7, [&](int t) { return is_holiday(t) ? on_holidays : 100; }, 6);
  emmsp::Options options;
  for (int t = 3; t < 307; t += 50)
    options.events.push_back({shop.start + days(t), "day " + std::to_string(t)});
  const emmsp::Forecast forecast = emmsp::forecast(shop.series(), options);
  CHECK(forecast.values[3] == Approx(on_holidays).margin(5));
  CHECK(forecast.intervals.back().upper[3] == Approx(105).margin(20));
}

}  // namespace
}  // namespace samples
