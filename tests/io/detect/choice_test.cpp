// Which column is taken for what, and which one a message suggests.
#include "io/reading.hpp"

using namespace emmsp::test;

TEST_CASE("the time of an export gives way to the time of the values") {
  const std::string text = "LAST UPDATE,TIME_PERIOD,y\n" + rows("12/01/24 23:00,%F,{0}", 3, day);
  CHECK(outcome(text) == "y: 1 2 3 > 2024-01-04");
  // Many series on one day keep their time, whatever other dates they have.
  CHECK(
      outcome("unique_id,ds,launch date,y\na,2024-01-01,2020-01-01,1\nb,2024-01-01,2021-01-01,2\n",
              "id=1") == "a: 1 > 2024-01-02 | b: 2 > 2024-01-02");
}

TEST_CASE("a year and a month's name make a date, whatever their columns are called") {
  CHECK(outcome(";;Index\n2023;November;1\n2023;Dezember;2\n2024;Januar;3\n") ==
        "Index: 1 2 3 > 2024-02-01");
  CHECK(outcome("Perioden;y\n2023MM12;2\n2023MM11;1\n") == "y: 1 2 > 2024-01-01");
}

TEST_CASE("a time that cannot be read is not passed over in silence") {
  for (const char* text :
       {"FY,y\n2019-20,2\n2018-19,1\n", "<DATE>,close\n240103,2\n240102,1\n",
        "at,y\nMon Jan 1 01:00:00 UTC 2024,2\nMon Jan 1 00:00:00 UTC 2024,1\n"}) {
    check_has(refusal(text), {"column", "oldest first"});
  }
  check_has(notes_on("FY,y\n2018-19,1\n2019-20,2\n"), {"may be the time", "--time none"});
  CHECK(notes_on("FY,y\n2018-19,1\n2019-20,2\n", "time=none").empty());
  CHECK(notes_on("label,y\nrun 1,2\nrun 2,1\n").empty());
}

TEST_CASE("numbered points keep their own step") {
  CHECK(outcome("ds,y\n100,1\n105,2\n115,4\n120,5\n") == "y: 1 2 _ 4 5 > 125");
}

TEST_CASE("a message suggests the column that would do") {
  check_has(refusal("ds,RECORD,site,air\n" + rows("%F %T,{0},7,%H", 20, 11 * hour)),
            {"--value air"});
  const std::string zones = rows("%F %T,EDT,a,1", 9) + rows("%F %T,EDT,b,1", 9) +
                            rows("%F %T,EST,a,1", 9, hour, new_year + 9 * hour) +
                            rows("%F %T,EST,b,1", 9, hour, new_year + 9 * hour);
  check_has(refusal("ds,zone,name,y\n" + zones), {"--id name"});
}

TEST_CASE("degrees are dropped, and an accounting dash is 0") {
  CHECK(outcome("y\n-1.5 °C\n2 °C\n") == "y: -1.5 2 > 3");
  CHECK(outcome("ds;y\n2024-01-01; $ 5 \n2024-01-02; $ -  \n2024-01-03;- €\n") ==
        "y: 5 0 0 > 2024-01-04");
}

TEST_CASE("a cutoff that the values stop short of is noted") {
  const std::string days = "ds,y\n2024-01-01,1\n2024-01-02,2\n2024-01-03,3\n2024-01-06,4\n";
  check_has(notes_on(days, "cutoff=2024-01-05"), {"--cutoff is at 2024-01-03"});
  check_has(notes_on(days, "cutoff=2025-01-01"), {"--cutoff is at 2024-01-06"});
  CHECK(notes_on(days, "cutoff=2024-01-03").empty());
  const std::string spring =
      "ds,y\n2024-03-31T01:00+01:00,1\n2024-03-31T03:00+02:00,2\n2024-03-31T04:00+02:00,3\n";
  CHECK(notes_on(spring, "cutoff=2024-03-31T04:00").empty());
}

TEST_CASE("the day is counted rightly where many series keep the sample within its first hours") {
  const auto next_after = [](const char* name, const char* format, int slots, int wrap = 99) {
    std::string text = fmt::format("Date,{},id,y\n", name);
    for (int slot = 1; slot <= slots; ++slot) {
      const std::string cell = fmt::format(fmt::runtime(format), slot % wrap);
      for (int id = 0; id < 250; ++id) text += fmt::format("2024-01-31,{},n{},1\n", cell, id);
    }
    return next_stamp(load(text).series.at(0));
  };
  CHECK(next_after("Hour Ending", "{:02}:00", 24) == "2024-02-01 00:00:00");
  CHECK(next_after("Settlement Period", "{}", 48) == "2024-02-01 00:00:00");
  // Hours 1 to 23 and then 0 count from 0.
  CHECK(next_after("Hour", "{}", 24, 24) == "2024-02-01 00:00:00");
}

TEST_CASE("the step offered for irregular times is their usual one") {
  const std::string later = rows("%F %T,{0}", 9, 3 * hour, new_year + 59 * hour);
  check_has(refusal("ds,y\n" + rows("%F %T,{0}", 20, 3 * hour) + later), {"--freq 3h"});
}

TEST_CASE("a column's cells, and not its name alone, make it a spare one") {
  const auto ids_of = [](const std::string& text, const char* flags = "value=all") {
    std::string ids;
    for (const emmsp::grid::TimedSeries& series : load(text, flags).series) ids += series.id + ' ';
    return ids;
  };
  for (const std::string name : {"day", "hour", "Index", "ID", "year", "week", "month"}) {
    std::string text = "date," + name + ",night\n", shops = "shop," + text;
    for (int i = 0; i < 40; ++i) {
      const std::string row = fmt::format("{},{},5\n", spell(new_year + i * day, "%F"), i * i % 23);
      text += row;
      shops += fmt::format("a,{0}b,{0}", row);
    }
    CHECK(ids_of(text) == name + " night ");
    CHECK(ids_of(shops, "value=all id=shop") == fmt::format("a/{0} a/night b/{0} b/night ", name));
  }
  check_has(refusal("date,day,night\n2024-01-01,338,108\n2024-01-02,364,114\n"), {"--value all"});
  const std::string spare = "ID,date,year,month,week,day,weekday,hour,load\n" +
                            rows("{0},%F %T,%Y,%m,%V,%d,%w,%H,7", 900, 11 * hour);
  CHECK(ids_of(spare) == "load ");
  CHECK(ids_of(spare, "") == "load ");
  check_has(notes_on(spare, "value=all"), {"leaves out", "'ID' (1)", "'hour' (8)"});
}

TEST_CASE("a shifted row is refused though its extra cell is empty") {
  const auto later = [](const char* format) { return rows(format, 10, day, new_year + 50 * day); };
  check_has(refusal("date,y,comment\n" + rows("%F,949,", 50, day) + later("%F,1,757,")),
            {"line 52", "the table has 3 columns", "has 4 cells"});
  check_has(
      refusal("date,y,temp,comment\n" + rows("%F,949,20.5,", 50, day) + later("%F,1,757,20.5,")),
      {"line 52", "the table has 4 columns", "has 5 cells"});
  check_has(refusal("date,y,comment\n" + rows("%F,1,757,", 50, day) + later("%F,949,")),
            {"line 2", "the table has 3 columns", "has 4 cells"});
  // Stray separators shift nothing, on some rows or on all.
  for (const auto& [usual, last] : {std::pair{"%F,949,", "%F,12,,"},
                                    {"%F,949,ok", "%F,12,ok,"},
                                    {"%F,949,300,", "%F,12,757"},
                                    {"%F,949,300", "%F,12,757,"},
                                    {"%F,949", "%F,12,757,"},
                                    {"%F,949,,", "%F,12,757,"}}) {
    CAPTURE(usual, last);
    CHECK(load("date,y,other\n" + rows(usual, 50, day) + later(last)).series.at(0).values.back() ==
          12);
  }
}

TEST_CASE("a separator that shifts a row's cells is refused, and a remark is not") {
  const std::string days = rows("%F,900,ok", 9, day);
  for (const char* row :
       {"2024-01-10,1,757,ok\n", "2024-01-10,1,757,\n", "2024-01-10,12,5,late\n"}) {
    for (const std::string header : {"ds,y,status\n", ""})
      check_has(refusal(header + days + row), {"the table has 3 columns", "in quotes"});
  }
  CHECK(load("ds,y,status\n" + days + "2024-01-10,5,late, sorry\n").series.at(0).values.back() ==
        5);
  check_has(refusal("ds,y,id\n" + days + "2024-01-10,5,ok, Inc\n"), {"line 11", "'Inc'"});
  check_has(refusal("Year,1,2,3,4,5,6,7,8,9,10,11,12\n2020,1,757,2,3,4,5,6,7,8,9,10,11,12\n",
                    "layout=months"),
            {"line 2", "13 columns"});
}
