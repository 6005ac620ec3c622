#include "io/side/events.hpp"

#include "calendar/timeline.hpp"
#include "emmsp/error.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

namespace emmsp::io {
namespace {

/// "day=name" for each event, or the error without its folder.
std::string events_in(const std::string& text, const ReadOptions& options = {}) {
  const test::Sandbox sandbox;
  sandbox.write("days.csv", text);
  try {
    std::string found;
    for (const Event& event : read_events(sandbox.path("days.csv"), options).events) {
      found += calendar::to_text(event.day.time_since_epoch().count() * calendar::one_day) + '=' +
               event.name + ';';
    }
    return found;
  } catch (const Error& error) {
    return std::string(error.what()).substr(sandbox.path("").size());
  }
}

TEST_CASE("A table of events is read as people save it") {
  for (const char* text :
       {"2024-05-13,Big sale\n2024-12-24,Eve", "date,name\n2024-05-13,Big sale\n\n2024-12-24,Eve\n",
        "holiday,ds,lower_window\nBig sale,2024-05-13,0\nEve,2024-12-24,0\n",
        "Termine 2024\r\nDatum;Anlass\r\n13.05.2024;Big sale\r\n24.12.2024;Eve\r\n;\r\n",
        "Day,Date,Occasion\nMonday,5/13/2024,Big sale\nTuesday,12/24/2024,Eve\n",
        "\"May 13, 2024\",Big sale\n# More to come\n\"Dec 24, 2024\",Eve\n",
        "2024-05-13 Big sale\n2024-12-24 Eve\n", "20240513\tBig sale\n20241224\tEve\n",
        "year,month,day,name\n2024,5,13,Big sale\n2024,12,24,Eve\n",
        ",date,name\n0,2024-05-13 00:00:00+02:00,Big sale\n1,2024-12-24 00:00:00+01:00,Eve\n"}) {
    INFO(text);
    CHECK(events_in(text) == "2024-05-13=Big sale;2024-12-24=Eve;");
  }
  for (const char* text :
       {"2024-05-13\n2024-12-24\n", "Holidays\n2024-05-13\n2024-12-24\n", "20240513\n20241224\n",
        "May 13, 2024\nDec 24, 2024\n", "date\n13 May 2024\n24 Dec 2024\n"}) {
    INFO(text);
    CHECK(events_in(text) == "2024-05-13=;2024-12-24=;");
  }
  CHECK(events_in("1969-12-31 20:00") == "1969-12-31=;");
  CHECK(events_in("date,name\n2024-01-15,King, Jr.\n") == "2024-01-15=King, Jr.;");
  CHECK(events_in("2024-01-01\n2024-01-02\n2024-01-03,Third\n") ==
        "2024-01-01=;2024-01-02=;2024-01-03=Third;");
}

TEST_CASE("Events may have last days, or lie in a grid by years or days") {
  const std::string fair = "2024-05-13=Fair;2024-05-14=Fair;2024-12-24=Eve;";
  for (const char* text :
       {"name,start,end\nFair,2024-05-13,2024-05-14\nEve,2024-12-24,\n",
        "Ende;Beginn;Name\n14.05.2024;13.05.2024;Fair\n24.12.2024;24.12.2024;Eve\n",
        "Event,2024-05-13,2024-05-14,2024-12-24\nFair,x,1,0\nEve,,,x\n",
        "2024-05-13,Fair\n2024-05-14,FAIR\n2024-12-24,Eve\n"}) {
    INFO(text);
    CHECK(events_in(text) == fair);
  }
  CHECK(events_in("Holiday,2023,2024\nEaster,09.04.2023,31.03.2024\nFair,,13.05.2024\n") ==
        "2023-04-09=Easter;2024-03-31=Easter;2024-05-13=Fair;");
  CHECK(events_in("Year,Easter,Fair\n2023,2023-04-09,\n2024,2024-03-31,2024-05-13\n") ==
        "2023-04-09=Easter;2024-03-31=Easter;2024-05-13=Fair;");
  CHECK(events_in("Year,Fair\n2023,2023-05-15\n2024,2024-05-13\n") == "2023-05-15=;2024-05-13=;");
  CHECK(events_in("from,to\n2024-05-13,2024-05-12\n")
            .starts_with("days.csv: line 2: the event ends"));
}

TEST_CASE("A table of events that is wrong or unclear is refused with its line") {
  CHECK(events_in("2024-01-01,a\n2024-02-30,b\n").starts_with("days.csv: line 2: '2024-02-30'"));
  CHECK(events_in("2024-02-30,b\n2024-01-01,a\n2024-01-02,a\n").starts_with("days.csv: line 1: "));
  CHECK(events_in("2024-01-01\n2024-01-02\nEaster\n").starts_with("days.csv: line 3: 'Easter'"));
  CHECK(events_in("2024-06,June\n").starts_with("days.csv: line 1: '2024-06' is not a valid day"));
  CHECK(
      events_in("date,sale\n2024-01-01,1\n2024-01-02,0\n").starts_with("days.csv: line 3: every"));
  CHECK(events_in("Christmas\nEaster\n").starts_with("days.csv: line 1: no column holds dates"));
  const std::string unclear = "04/07/2023\n04/07/2024\n";
  CHECK(events_in(unclear).find("--date-order") != std::string::npos);
  ReadOptions options;
  options.date_order = "mdy";
  CHECK(events_in(unclear, options) == "2023-04-07=;2024-04-07=;");
}

}  // namespace
}  // namespace emmsp::io
