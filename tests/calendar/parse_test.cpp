#include <random>
#include <string>
#include <utility>
#include <vector>

#include "calendar/frequency.hpp"
#include "calendar/parse_clock.hpp"
#include "calendar/parse_time.hpp"
#include "support/catch.hpp"
#include "support/clock.hpp"

namespace emmsp::calendar {
namespace {

std::string read_as_iso(const std::string& text, DateOrder order = DateOrder::dmy) {
  const auto time = parse_time(text, order);
  return time ? test::spell(floor_div(time->local, one_second)) : "invalid";
}

}  // namespace

TEST_CASE("a time is read in each of its spellings") {
  for (const char* text : {"2024-02-09 15:04:00",
                           "2024-02-09T15:04",
                           "2024-02-09T15:04:00.000Z",
                           "2024/2/9 15:04",
                           "2024.02.09 15:04:00",
                           "20240209T150400",
                           "20240209 1504",
                           "202402091504",
                           "09.02.2024 15:04",
                           "9.2.2024 15.04",
                           "09/02/2024 15.04.00",
                           "09-02-24 15:04",
                           "9. 2. 2024 15:04",
                           "09.02.2024 15:04 Uhr",
                           "09/02/2024 15h04",
                           "9 Feb 2024 15:04",
                           "09FEB2024:15:04:00",
                           "Feb 9, 2024 3:04 PM",
                           "February 9th, 2024, 3:04\u202fpm",
                           "Fri, 09 Feb 2024 15:04:00 +0000",
                           "9. Februar 2024 15:04",
                           "9 févr. 2024 15:04",
                           "9 de febrero de 2024 15:04",
                           "9 Февраля 2024 г. 15:04",
                           "2024年2月9日 15:04",
                           "2024-040T15:04",
                           "2024-W06-5T15:04",
                           "09.02.2024 15:04 - 09.02.2024 16:04",
                           "09.02.2024 15:04-16:04",
                           "2024-02-09T15:04Z/2024-02-09T16:04Z",
                           "09/02/2024 15:04:00 (CET) - 09/02/2024 16:04:00 (CET)",
                           "2024-02-09T15:04:00+01:00[Europe/Paris]"}) {
    CAPTURE(text);
    CHECK(read_as_iso(text) == "2024-02-09 15:04:00");
  }
  CHECK(read_as_iso("2/9/2024 12:00 AM", DateOrder::mdy) == "2024-02-09 00:00:00");
  CHECK(read_as_iso("2/9/2024 12:00 PM", DateOrder::mdy) == "2024-02-09 12:00:00");
  CHECK(read_as_iso("24-02-09", DateOrder::ymd) == "2024-02-09 00:00:00");
  CHECK(read_as_iso("2024-02-09 24:00") == "2024-02-10 00:00:00");
  CHECK(read_as_iso("27.10.2024 2B:00:00") == "2024-10-27 02:00:00");
  CHECK(read_as_iso("Jan-49") == "1949-01-01 00:00:00");
}

TEST_CASE("months, quarters, weeks and ranges give their start") {
  for (const char* text :
       {"2024-04", "2024/4", "04/2024", "04.2024", "202404", "2024M04", "Apr 2024", "2024 APR",
        "Apr-24", "2024Q2", "2024-Q2", "Q2 2024", "2Q2024", "2024K2", "2024-W14",
        "2024-04-01 - 2024-04-07", "Apr 2024 - Jun 2024"}) {
    CAPTURE(text);
    CHECK(read_as_iso(text) == "2024-04-01 00:00:00");
  }
}

TEST_CASE("text that is no time is refused") {
  for (const char* text :
       {"", "soon", "2023-02-29", "2024-13-01", "2024-01-32", "0000-01-01", "2024-01-01 25:00",
        "2024-01-01 10:60:00", "2024-01-01 12", "2024-01-01 12.5", "2024-01-01,5",
        "2024-01-01 10:00 extra", "2024Q5", "2024-01-01 13:00 PM", "2024-01-0x", "12:30", "1-2",
        "2024-01-01 00:00 - 5", "jui 2024"}) {
    CAPTURE(text);
    CHECK(read_as_iso(text) == "invalid");
  }
}

TEST_CASE("zones are offsets, UTC, or nothing for a name") {
  const std::vector<std::pair<std::string, Zone>> cases{{"Z", {Zone::Notation::utc, 0}},
                                                        {" UTC", {Zone::Notation::utc, 0}},
                                                        {"+00:00", {Zone::Notation::offset, 0}},
                                                        {"+05:30", {Zone::Notation::offset, 330}},
                                                        {"-0800", {Zone::Notation::offset, -480}},
                                                        {"+02", {Zone::Notation::offset, 120}},
                                                        {" GMT+0100", {Zone::Notation::offset, 60}},
                                                        {" CEST", {Zone::Notation::none, 0}}};
  for (const auto& entry : cases) {
    CAPTURE(entry.first);
    CHECK(parse_time("2024-02-09 15:04:00" + entry.first, DateOrder::dmy).value().zone ==
          entry.second);
  }
}

TEST_CASE("a clock column may hold ranges") {
  for (const char* text : {"18:00", "18.00.00", "6:00 PM", "6 pm", "18:00-19:00", "18:00 - 18:15",
                           "18\u00a0-\u00a019"}) {
    CAPTURE(text);
    CHECK(parse_clock(text).value() == 18 * one_hour);
  }
  for (const char* text : {"18", "18.30", "18-24", "25:00", "1/2"})
    CHECK_FALSE(parse_clock(text).has_value());
}

TEST_CASE("random times agree with the C library") {
  std::mt19937_64 random(1);
  const std::int64_t first = test::seconds_at(1000, 1, 1),
                     span = test::seconds_at(9999, 1, 1) - first;
  for (int i = 0; i < 2000; ++i) {
    const std::int64_t seconds = first + static_cast<std::int64_t>(random() % span);
    for (const char* format : {"%F %T", "%d.%m.%Y %T", "%A, %B %d, %Y %I:%M:%S %p", "%Y%m%d%H%M%S",
                               "%Y-%jT%T", "%G-W%V-%uT%T"}) {
      REQUIRE(read_as_iso(test::spell(seconds, format)) == test::spell(seconds));
    }
  }
}

TEST_CASE("frequencies are read in short and in words") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"15min", "15 minutes"},  {"15T", "15 minutes"},
      {"60 minutes", "1 hour"}, {"H", "1 hour"},
      {"daily", "1 day"},       {"B", "business days"},
      {"2W", "2 weeks"},        {"M", "1 month"},
      {"MS", "1 month"},        {"100ms", "100 milliseconds"},
      {"Q", "1 quarter"},       {"Y", "1 year"},
      {"none", "none"}};
  for (const auto& entry : cases) {
    const Frequency frequency = parse_frequency(entry.first).value();
    CHECK(describe(frequency) == entry.second);
    CHECK(parse_frequency(abbreviate(frequency)).value() == frequency);
  }
  for (const char* text : {"", "15m", "0h", "-1h", "5", "2B", "99999999999h"})
    CHECK_FALSE(parse_frequency(text).has_value());
}

}  // namespace emmsp::calendar
