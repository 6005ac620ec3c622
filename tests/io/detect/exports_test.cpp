// The layouts that grid operators, exchanges, weather services and statistics offices export.
#include <numeric>

#include "io/reading.hpp"

namespace emmsp::test {
namespace {

struct Export {
  const char* header;
  const char* row;
  const char* flags = "";
};

/// Checks that a file gives 1, 2, 3 and so on, and then the right stamp.
void check_counts_up(const std::string& text, const std::string& flags, int count,
                     const std::string& next) {
  CAPTURE(text.substr(0, 200));
  const io::Data data = load(text, flags);
  const grid::TimedSeries& series = data.series.at(0);
  std::vector<double> expected(count);
  std::iota(expected.begin(), expected.end(), 1);
  CHECK(joined(series.values) == joined(expected));
  CHECK(next_stamp(series) == next);
}

}  // namespace

TEST_CASE("hourly exports") {
  const std::vector<Export> exports{
      {"\"MTU (CET/CEST)\",\"Price\",\"Currency\",\"Zone\"\n",
       R"("%d.%m.%Y %R - %d.%m.%Y %H:59","{0}.00","EUR")"},
      {"Datum;Anfang;Ende;Last [MWh]\n", "%d.%m.%Y;%R;%H:59;{0},00"},
      {"Start;End;Total\n", "%b %-d, %Y %-I:%M %p;%b %-d, %Y %-I:59 %p;{0}"},
      {"Prices;;\nUpdated 31-12-2020;;\n;Hours;SYS\n", "%d-%m-%Y;%H\u00a0-\u00a0{1:02};{0},0"},
      {"\\\\Demand Report,,\n\\\\Created at 2024-01-31 08:00:00,,\nDate,Hour,Demand\n",
       "%F,{1},{0}"},
      {"DeliveryDate,HourEnding,Price,Flag\n", "%m/%d/%Y,{1:02}:00,{0},N"},
      {"SLOT_NO;DAY;ZONE;USE\n", "%-H;%d.%m.%Y 0:00:00;1;{0}", "value=use"},
      {"Date;Time;CO;;,,\n", "%d/%m/%Y;%H.00.00;{0};;,"},
      {"<DATE>\t<TIME>\t<OPEN>\t<CLOSE>\n", "%Y.%m.%d\t%T\t1.1\t{0}"},
      {"<TICKER>;<DATE>;<TIME>;<OPEN>;<CLOSE>\n", "ABC;%Y%m%d;%H%M%S;1.1;{0}"},
      {"", "%Y%m%d %H%M%S;1.1;{0}", "value=3"},
      {"", "{2}000,1.1,{0}", "value=3"},
      {"timestamp,load\n", "{2},{0}"},
      {"time value\n", "%F %T   {0}"},
      {"-BEGIN HEADER-\nLatitude 35.2, longitude -80.8\n-END HEADER-\nYEAR,MO,DY,HR,T2M\n",
       "%Y,%-m,%-d,%-H,{0}"},
      {"#YY  MM DD hh mm WSPD\n#yr  mo dy hr mn m/s\n", "%Y %m %d %H 00 {0}"},
      {"STATIONS_ID;MESS_DATUM;TT;eor\n", "   433;%Y%m%d%H;  {0};eor", "value=tt"},
      {"# Source: X\n#\n# STN,YYYYMMDD,   HH,    T\n\n", "  260,%Y%m%d,{1:5},{0:5}", "value=t"},
      {"\"TOA5\",\"site\",\"CR\"\n\"TIMESTAMP\",\"RECORD\",\"AirT\"\n\"TS\",\"RN\",\"Deg "
       "C\"\n\"\",\"\",\"Avg\"\n",
       "\"%F %T\",{0},{0}", "value=airt"},
      {"a,b,c,d,e\n", "%Y,%m,%d,%H,{0}", "time=a,b,c,d"},
      {"| ds | y |\n|---|---|\n", "| %F %T | {0} |"}};
  for (const Export& file : exports)
    check_counts_up(file.header + rows(file.row, 72), file.flags, 72, "2024-01-04 00:00:00");
}

TEST_CASE("daily exports") {
  const std::vector<Export> exports{
      {"day,sold\n", "%Y%m%d,{0}"},
      {"", "%Y%m%d,{0}"},
      {"sold,when\n", "{0},%Y%m%d"},
      {"YEAR,DOY,T2M\n", "%Y,%-j,{0}"},
      {"", "%Y;%m;%d;{0}"},
      {"Date, Close/Last, Volume\n", "%m/%d/%Y, ${0}.00, 100", "value=close/last"},
      {"Price,Close,High\nTicker,ABC,ABC\nDate,,\n", "%F,{0},99"},
      {"Date,Price,Vol.,Change %\n", R"("%b %d, %Y","{0}.0","1.2M","-0.5%%")", "value=price"},
      {"\"\",RATE,FLAGS\nunit,USD,\nDecimals,4,\nlast update,2024-01-05 15:00:00,\n", "%F,{0},"},
      {"Date,Sunrise,Visitors\n", "%F,07:{0:02},{0}"}};
  for (const Export& file : exports)
    check_counts_up(file.header + rows(file.row, 40, day), file.flags, 40, "2024-02-10");
}

TEST_CASE("monthly, quarterly and yearly exports") {
  const std::vector<Export> exports{{"Series ID,Year,Period,Value\n", "CU,%Y,M%m,{0}"},
                                    {"Year,Month,Sales\n", "%Y,%B,{0}"},
                                    {"Month,Sales\n", "%b-%y,{0}"},
                                    {"period,Sales\n", "%Y%m,{0}"},
                                    {"Title,GDP\nRelease date,30-09-2024\n", "%YM%m,{0}"}};
  // Steps of 30.5 days from the 15th meet each month once.
  for (const Export& file : exports) {
    check_counts_up(file.header + rows(file.row, 24, 61 * day / 2, new_year + 14 * day), file.flags,
                    24, "2026-01-01");
  }
  CHECK(outcome("Year;Quarter;GDP\n2023;Q3;1\n2023;Q4;2\n2024;Q1;3\n") ==
        "GDP: 1 2 3 > 2024-04-01");
  CHECK(outcome("ds,y\n2023Q4,1\n2024Q1,2\n") == "y: 1 2 > 2024-04-01");
  CHECK(outcome("Year,Yield\n2021,1\n2022,2\n") == "Yield: 1 2 > 2023-01-01");
}

TEST_CASE("spreadsheet serials and settlement periods") {
  CHECK(outcome("Date;Load\n45292;1\n45292,04167;2\n45292,08333;3\n") ==
        "Load: 1 2 3 > 2024-01-01 03:00:00");
  CHECK(outcome("ds,y\n45321,1\n45322,2\n") == "y: 1 2 > 2024-02-01");
  std::string periods = "SETTLEMENT_DATE,SETTLEMENT_PERIOD,ND\n";
  for (int i = 0; i < 96; ++i)
    periods += fmt::format("0{}-JAN-2024,{},{}\n", i / 48 + 1, i % 48 + 1, i + 1);
  check_counts_up(periods, "", 96, "2024-01-03 00:00:00");
}

TEST_CASE("a 25th hour stays within its day") {
  const std::string text = "date,hour,y\n" + rows("%F,{1},1", 24) + "2024-01-01,25,3\n" +
                           rows("%F,{1},5", 24, hour, new_year + day);
  const io::Data data = load(text);
  const grid::TimedSeries& series = data.series.at(0);
  CHECK(series.values[23] == 2);
  CHECK(series.values[24] == 5);
}

}  // namespace emmsp::test
