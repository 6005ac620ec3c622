// The table's dates, against rules that are worked out here.
#include "calendar/holidays.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "emmsp/error.hpp"
#include "support/catch.hpp"

namespace emmsp::calendar {
namespace {

namespace chrono = std::chrono;
using chrono::local_days;
using chrono::year;
using Days = std::vector<int>;

int number(local_days day) { return static_cast<int>(day.time_since_epoch().count()); }
int day_of(int y, int month, int day) { return number(local_days{year{y} / month / day}); }
chrono::weekday weekday_of(int day) { return chrono::weekday{local_days{chrono::days{day}}}; }

/// Gauss's computus.
int easter(int y) {
  const int moon = (19 * (y % 19) + 24) % 30;
  const int sunday = (2 * (y % 4) + 4 * (y % 7) + 6 * moon + 5) % 7;
  const bool too_late = sunday == 6 && (moon == 29 || (moon == 28 && y % 19 > 10));
  return day_of(y, 3, 22) + moon + sunday - (too_late ? 7 : 0);
}

/// The Julian computus, whose calendar is 13 days behind until 2100.
int orthodox_easter(int y) {
  const int moon = (19 * (y % 19) + 15) % 30;
  return day_of(y, 3, 22) + moon + (2 * (y % 4) + 4 * (y % 7) + 6 * moon + 6) % 7 + 13;
}

Holidays of(const std::vector<std::string>& codes) { return Holidays(codes); }

Days days_of(const Holidays& holidays, const std::string& name, bool observed = false) {
  Days days;
  for (const Holiday& holiday : holidays.all()) {
    if (holidays.names()[holiday.name] == name && holiday.is_observed == observed)
      days.push_back(holiday.day);
  }
  return days;
}

template <class Rule>
Days every_year(Rule rule, int first = 1990) {
  Days days;
  for (int y = first; y <= 2050; ++y) days.push_back(rule(y));
  return days;
}

Days nth_weekdays(int month, chrono::weekday_indexed nth) {
  return every_year([&](int y) { return number(local_days{year{y} / month / nth}); });
}

Days after_easter(int days, int first = 1990) {
  return every_year([&](int y) { return easter(y) + days; }, first);
}

/// The holidays of one day, such as "Christmas Day, observed".
std::string on(const std::string& code, int day) {
  const Holidays holidays = of({code});
  std::string text;
  for (const Holiday& holiday : holidays.between(day, day)) {
    text += holidays.names()[holiday.name] + (holiday.is_observed ? ", observed" : "") +
            (holiday.is_estimated ? ", estimated" : "");
  }
  return text;
}

template <class Call>
std::string refusal(Error::Kind kind, Call call) {
  try {
    call();
  } catch (const Error& error) {
    CHECK(error.kind() == kind);
    return error.what();
  }
  return "accepted";
}

TEST_CASE("Holidays follow their rules in every year") {
  const Holidays us = of({"US"});
  CHECK(days_of(us, "Thanksgiving Day") == nth_weekdays(11, chrono::Thursday[4]));
  CHECK(days_of(us, "Labor Day") == nth_weekdays(9, chrono::Monday[1]));
  CHECK(days_of(us, "Christmas Day") == every_year([](int y) { return day_of(y, 12, 25); }));
  CHECK(days_of(of({"FR"}), "Ascension Day") == after_easter(39));
  CHECK(days_of(of({"BR"}), "Good Friday") == after_easter(-2));
  CHECK(days_of(of({"GR"}), "Easter Monday") ==
        every_year([](int y) { return orthodox_easter(y) + 1; }));
}

TEST_CASE("A region adds to its country's holidays, or drops some") {
  CHECK(days_of(of({"de-by"}), "Corpus Christi") == after_easter(60, 1991));
  CHECK(days_of(of({"DE"}), "Corpus Christi").empty());
  CHECK(days_of(of({"GB-SCT"}), "Easter Monday").empty());
  CHECK(on("US-CA", day_of(2024, 11, 29)) == "Day After Thanksgiving");
}

TEST_CASE("A country has the holidays that most of its regions keep") {
  CHECK(days_of(of({"GB"}), "Easter Monday") == after_easter(1));
  CHECK(days_of(of({"CA"}), "Thanksgiving Day") == nth_weekdays(10, chrono::Monday[2]));
}

TEST_CASE("A day off for a holiday is marked, and has the holiday's name") {
  Days observed;
  for (const int day : every_year([](int y) { return day_of(y, 7, 4); })) {
    if (weekday_of(day) == chrono::Saturday) observed.push_back(day - 1);
    if (weekday_of(day) == chrono::Sunday) observed.push_back(day + 1);
  }
  CHECK(days_of(of({"US"}), "Independence Day", true) == observed);
  CHECK(on("US", day_of(2021, 12, 31)) == "New Year's Day, observed");
  CHECK(on("JP", day_of(2024, 11, 4)) == "Culture Day, observed");
  CHECK(on("KR", day_of(2024, 5, 6)) == "Children's Day, observed");
  CHECK(on("CN", day_of(2023, 6, 23)) == "Dragon Boat Festival, observed");
  CHECK(on("ES-AN", day_of(2020, 11, 2)) == "All Saints' Day, observed");
  CHECK(on("TR", day_of(2024, 4, 10)) == "Eid al-Fitr");
  const Days feasts = days_of(of({"TR"}), "Eid al-Fitr");
  CHECK(on("TR", feasts.back()) == "Eid al-Fitr, estimated");
}

TEST_CASE("A holiday that was renamed keeps one name") {
  CHECK(days_of(of({"NZ"}), "King's Birthday") == nth_weekdays(6, chrono::Monday[1]));
  CHECK(days_of(of({"NL"}), "King's Day").size() == 61);
  CHECK(days_of(of({"JP"}), "Sports Day").size() == 61);
}

TEST_CASE("Every place has a sensible list for each year that it covers") {
  std::size_t whole_countries = 0;
  for (const std::string& code : holiday_codes()) {
    INFO(code);
    const Holidays holidays = of({code});
    whole_countries += code.size() == 2 && holidays.first_day() == day_of(1990, 1, 1) &&
                       holidays.last_day() == day_of(2050, 12, 31);
    std::size_t fewest = 365, most = 0;
    for (int y = 1990; y <= 2050; ++y) {
      if (!holidays.covers(day_of(y, 1, 1))) continue;
      const std::size_t count = holidays.between(day_of(y, 1, 1), day_of(y, 12, 31)).size();
      fewest = std::min(fewest, count);
      most = std::max(most, count);
    }
    CHECK(fewest >= 4);
    CHECK(most < 52);  // So no place lists its Sundays.
    CHECK(std::ranges::is_sorted(holidays.all(), {}, &Holiday::day));
    for (const std::string& name : holidays.names()) {
      for (const char* remark : {"observed", "estimated", "in lieu", "ubstitute", "Alternative"}) {
        if (name.find(remark) != std::string::npos) FAIL_CHECK(name);
      }
    }
  }
  CHECK(whole_countries >= 50);
}

TEST_CASE("Codes and events make one list") {
  const std::vector<std::string> codes{"US", "MX", "US"};
  const std::vector<Event> events{{local_days{year{2024} / 3 / 2}, "Sale"},
                                  {local_days{year{1960} / 3 / 2}, "Sale"},
                                  {local_days{year{2024} / 3 / 2}, "Sale"},
                                  {local_days{year{2024} / 3 / 1}, ""}};
  const Holidays all(codes, events);
  CHECK(days_of(all, "Sale") == Days{day_of(1960, 3, 2), day_of(2024, 3, 2)});
  CHECK(days_of(all, "event") == Days{day_of(2024, 3, 1)});
  CHECK(days_of(all, "Christmas Day") == every_year([](int y) { return day_of(y, 12, 25); }));
  CHECK(days_of(all, "Independence Day") == every_year([](int y) { return day_of(y, 7, 4); }));
  CHECK(days_of(all, "Independence Day (MX)") ==
        every_year([](int y) { return day_of(y, 9, 16); }));
  CHECK(Holidays({}, events).covers(day_of(9999, 12, 31)));
}

TEST_CASE("A weekend is that of the first code, at the time") {
  const auto weekend = [](const Holidays& holidays, int y, int month) {
    std::vector<unsigned> found;  // Monday is 1.
    for (int day = day_of(y, month, 10); day < day_of(y, month, 17); ++day) {
      if (holidays.is_weekend(day)) found.push_back(weekday_of(day).iso_encoding());
    }
    std::ranges::sort(found);
    return found;
  };
  const std::vector<unsigned> thursday_friday{4, 5};
  const std::vector<unsigned> friday_saturday{5, 6};
  const std::vector<unsigned> saturday_sunday{6, 7};
  for (const int y : {1900, 1969, 2024, 2200}) {
    CHECK(weekend(Holidays(), y, 3) == saturday_sunday);
    CHECK(weekend(of({"DE-BY", "IL"}), y, 3) == saturday_sunday);
    CHECK(weekend(of({"IL", "DE-BY"}), y, 3) == friday_saturday);
  }
  CHECK(weekend(of({"SA"}), 2013, 6) == thursday_friday);
  CHECK(weekend(of({"SA"}), 2013, 7) == friday_saturday);
  CHECK(weekend(of({"AE"}), 2021, 12) == friday_saturday);
  CHECK(weekend(of({"AE"}), 2022, 1) == saturday_sunday);
  CHECK(weekend(of({"MY"}), 2023, 5) == saturday_sunday);
  CHECK(weekend(of({"MY-03"}), 2023, 5) == friday_saturday);  // Kelantan.
}

TEST_CASE("Working weekend days are those that were decreed") {
  const auto worked_in = [](const Holidays& holidays, int y) {
    Days days;
    for (int day = day_of(y, 1, 1); day <= day_of(y, 12, 31); ++day) {
      if (holidays.is_working_weekend_day(day)) days.push_back(day);
    }
    return days;
  };
  CHECK(worked_in(of({"CN"}), 2024) ==
        Days{day_of(2024, 2, 4), day_of(2024, 2, 18), day_of(2024, 4, 7), day_of(2024, 4, 28),
             day_of(2024, 5, 11), day_of(2024, 9, 14), day_of(2024, 9, 29), day_of(2024, 10, 12)});
  CHECK(worked_in(of({"HU"}), 2024) ==
        Days{day_of(2024, 8, 3), day_of(2024, 12, 7), day_of(2024, 12, 14)});
  CHECK(of({"CN"}).is_weekend(day_of(2024, 2, 4)));
  CHECK(worked_in(of({"US", "CN"}), 2024).empty());
  CHECK(worked_in(Holidays(), 2024).empty());
}

TEST_CASE("A day outside the table is refused") {
  const Holidays holidays = of({"US", "IN"});
  const auto check = [&](int day) {
    return refusal(Error::Kind::data, [&] { holidays.require_covers(day); });
  };
  CHECK(check(day_of(2001, 1, 1)) == "accepted");
  CHECK(check(day_of(2035, 12, 31)) == "accepted");
  CHECK(check(day_of(2036, 1, 1))
            .starts_with("the holidays of IN are known from 2001 to 2035, which leaves out "
                         "2036-01-01"));
  CHECK(check(day_of(1989, 12, 31)).starts_with("the holidays of US are known from 1990 to 2050"));
}

TEST_CASE("An unknown code is refused with the nearest") {
  const std::map<std::string, std::string> meant{
      {"UK", "GB"},        {"usa", "US"},      {"Germany", "DE"}, {"united states", "US"},
      {"DE-BAY", "DE-BY"}, {"US_CA", "US-CA"}, {"MX-CMX", "MX"}};
  for (const auto& pair : meant) {
    const std::string message = refusal(Error::Kind::usage, [&] { of({pair.first}); });
    INFO(message);
    CHECK(message.find("Did you mean " + pair.second + "?") != std::string::npos);
  }
  CHECK(refusal(Error::Kind::usage, [] { of({""}); }).starts_with("no holidays are known for ''"));
}

}  // namespace
}  // namespace emmsp::calendar
