// Tables of statistics offices: years by months, mixed spans, flags and second headers.
#include "io/reading.hpp"

namespace emmsp::test {

TEST_CASE("a row may be a year of months") {
  const std::string expected = "y: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 > 2024-03-01";
  const std::string full = "1,2,3,4,5,6,7,8,9,10,11,12",
                    names = "Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec";
  for (const std::string& text :
       {fmt::format(
            "Title\nYear,{},Annual\n2023,{},78\n2024,13,14,,,,,,,,,,,27\nMean,7,8\nSource: X\n",
            names, full),
        fmt::format("Year,{0}\n2024,13,14\nYear,{0}\n2023,{1}\n", names, full),
        fmt::format("site,code,year,{0}\nA,1999,2023,{0}\nA,1999,2024,13,14\n", full),
        fmt::format("2023,{},78\n2024,13,14\n", full),
        std::string("Jan Feb Mär Apr Mai Jun Jul Aug Sep Okt Nov Dez\n2023 1 2 3 4 5 6 7 8 9 10 11 "
                    "12\n2024 13 14 --- ---\n")}) {
    CAPTURE(text);
    CHECK(outcome(text, "layout=months") == expected);
  }
  const std::string sites = fmt::format("site,year,{0}\nA,2023,{1}\nB,2023,{1}\n", names, full);
  CHECK(outcome(sites, "layout=months id=site freq=Q agg=sum cutoff=2023-08") ==
        "A: 6 15 > 2023-07-01 | B: 6 15 > 2023-07-01");
  check_has(refusal(sites, "layout=months"), {"--id site"});
  check_has(refusal(sites), {"--layout months"});
  check_has(
      refusal(fmt::format("Year,{0}\n2022,{1}\n2O23,{1}\n2024,1\n", names, full), "layout=months"),
      {"line 3", "2O23"});
  check_has(refusal("ds,y\n2024-01,1\n", "layout=months"), {"twelve months"});

  const std::string fiscal = "FY,Jul,Aug,Sep,Oct,Nov,Dec,Jan,Feb,Mar,Apr,May,Jun\n";
  CHECK(outcome(fiscal + "2023-24,1,2,3,4,5,6,7\n", "layout=months") ==
        "y: 1 2 3 4 5 6 7 > 2024-02-01");
  check_has(refusal(fiscal + "2023,1,2,3,4,5,6,7\n", "layout=months"), {"write both years"});
}

TEST_CASE("of years, quarters and months in one column, the finest are the series") {
  const std::string months = "2023 OCT,1\n2023 NOV,2\n2023 DEC,3\n2024 JAN,4\n";
  const std::string text = "Title,Prices\n2022,50\n2023,60\n2023 Q4,70\n2024 Q1,80\n" + months;
  for (const char* flags : {"", "id=none", "agg=sum"})
    CHECK(outcome(text, flags) == "Prices: 1 2 3 4 > 2024-02-01");
  check_has(notes_on(text), {"skipped 4 rows of totals for years"});
  CHECK(outcome("Year,Period,Value\n2023,M11,1\n2023,M12,2\n2023,M13,9\n2024,M01,3\n") ==
        "Value: 1 2 3 > 2024-02-01");
  // Each id has its own finest, and another spelling is no total.
  CHECK(outcome("id,ds,y\na,2022,1\na,2023,2\nb,2023,9\nb,2023Q1,1\nb,2023Q2,2\nb,2023Q3,3\n") ==
        "a: 1 2 > 2024-01-01 | b: 1 2 3 > 2023-10-01");
  CHECK(outcome("ds,y\n2024-01,1\n2024-02-01,2\n2024-03-01,3\n2024-04-01,4\n") ==
        "y: 1 2 3 4 > 2024-05-01");
  CHECK(outcome("geo,2023,2023Q1,2023Q2,2023Q3\nBE,9,1,2,3\n", "layout=rows") ==
        "BE: 1 2 3 > 2023-10-01");
}

TEST_CASE("in rows, flags are no gaps and a second header is no series") {
  for (const char* text :
       {"Data extracted on 01/02/2024\nLast updated:,12/01/2024 "
        "23:00\n\nTIME,2021,,2022,,2023,\nGEO "
        "(Labels),,,,,,\nBE,1,,2,p,3,e\nDE,4,,:,,6,\n\nSpecial value\n:,not "
        "available\np,provisional\n",
        "geo,2021,2021,2022,2022,2023,2023\n,Value,Flag,Value,Flag,Value,Flag\nBE,1,,2,p,3,e\nDE,4,"
        ",:,,6,\n",
        "geo,2021,Flags,2022,Flags,2023,Flags\nBE,1,,2,,3,e\ngeo,2021,Flags,2022,Flags,2023,"
        "Flags\nDE,4,,:,,6,\n",
        "TIME,2021,2022,2023\nTIME,2021,2022,2023\nBE,1,2,3\nDE,4,,6\n",
        "geo,2023,2022,2021,Total\nBE,3,2,1,6\nDE,6,,4,10\n",
        "geo\\TIME_PERIOD\t2021 \t2022 \t2023 \nBE\t1 \t2 p\t3 ep\nDE\t4 \t: c\t6 \n"}) {
    CAPTURE(text);
    CHECK(outcome(text, "layout=rows") == "BE: 1 2 3 > 2024-01-01 | DE: 4 _ 6 > 2024-01-01");
  }
  CHECK(outcome("TIME,2023-11,,2023-12,\nGEO (Labels),,,,\nBE,1,,2,p\n", "layout=rows") ==
        "BE: 1 2 > 2024-01-01");
  CHECK(outcome("id,v1,flag,v2,flag\na,1,,2,p\nb,3,,4,\n", "layout=rows") ==
        "a: 1 2 > 3 | b: 3 4 > 3");
  CHECK(outcome("Country,2022,2023\nAruba,,\nChad,1,2\n", "layout=rows") ==
        "Aruba: error | Chad: 1 2 > 2024-01-01");
  CHECK(outcome("id,2023-11,2023-12,2024-01,2024-02,2024-03\na,1,2,3,4,5\n",
                "layout=rows freq=Q agg=sum") == "a: 12 > 2024-04-01");
}

TEST_CASE("a comment that names fewer columns than there are is no header") {
  const std::string data =
      "2024 1 2024.04 5.5\n2024 2 2024.12 6.5\n2024 3 2024.21 7.5\n2024 4 2024.29 8.5\n";
  CHECK(outcome("# decimal monthly\n# date mean value\n" + data, "value=4") ==
        "y: 5.5 6.5 7.5 8.5 > 2024-05-01");
  CHECK(outcome("# year month decimal value\n" + data) == "value: 5.5 6.5 7.5 8.5 > 2024-05-01");
}

TEST_CASE("a header that comes again brings its widths") {
  const std::string header = "site\tds\tflow\n5s\t20d\t14n\n";
  CHECK(outcome(header + "A\t2024-01-01\t1\nA\t2024-01-02\t2\n#\n" + header + "B\t2024-01-01\t3\n",
                "id=site") == "A: 1 2 > 2024-01-03 | B: 3 > 2024-01-02");
}

TEST_CASE("between spaces, a year that lacks months is in doubt") {
  const std::string header = "year jan feb mar apr may jun jul aug sep oct nov dec win\n";
  const std::string whole = "2023 1 2 3 4 5 6 7 8 9 10 11 12 2\n";
  check_has(refusal(header + "2022 11 12\n" + whole, "layout=months"), {"line 2", "write NA"});
  check_has(notes_on(header + whole + "2024* 1 2 2\n", "layout=months"),
            {"2024 lacks some months"});
}

TEST_CASE("an order's number is no comment, and a row of widths no data") {
  CHECK(outcome("Name,ds,y\n#1001,2024-01-01,1\n# checked\n#1002,2024-01-02,2\n") ==
        "y: 1 2 > 2024-01-03");
  CHECK(outcome("Name,date,y\n#A-1,20240101,1\n#A-2,20240102,2\n#A-3,20240103,3\n") ==
        "y: 1 2 3 > 2024-01-04");
  check_has(refusal("Name,ds,y\n#1001,2024-01-01,1\n#1002,2024-13-02,2\n#1003,2024-01-03,2\n"),
            {"line 3"});
  CHECK(outcome("ds,y\n2024-01-01,1\n#2024-01-02,9\n2024-01-03,3\n2024-01-04,4\n") ==
        "y: 1 _ 3 4 > 2024-01-05");
  CHECK(outcome("site\tdatetime\tflow\n5s\t20d\t14n\nA\t2024-01-01\t1\nA\t2024-01-02\t2\n") ==
        "flow: 1 2 > 2024-01-03");
}

}  // namespace emmsp::test
