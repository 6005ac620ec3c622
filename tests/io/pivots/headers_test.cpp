// Pivots whose labels, units, measures and remarks stand in unusual places.
#include "io/reading.hpp"

namespace emmsp::test {
namespace {

const std::string two_shops = "a: 100 200 300 > 2024-02-01 | b: 400 500 700 > 2024-02-01";
const std::string shop_rows = "a,100,200,300\nb,400,500,700\n";
const std::string month_rows = "2023,Nov,100,400\n,Dec,200,500\n2024,Jan,300,700\n";

void check_each(std::initializer_list<std::string> texts, const std::string& flags,
                const std::string& wanted) {
  for (const std::string& text : texts) {
    CAPTURE(text, flags);
    CHECK(outcome(text, flags) == wanted);
  }
}

}  // namespace

TEST_CASE("Labels may come after the values") {
  const std::string rows = "100,200,300,a\n400,500,700,b\n";
  for (const char* flags : {"layout=rows", "layout=rows id=shop"}) {
    check_each({"2023-11,2023-12,2024-01,shop\n" + rows, "2023,,2024,\nNov,Dec,Jan,shop\n" + rows,
                "Total,shop,2023-11,2023-12,2024-01\n600,a,100,200,300\n1600,b,400,500,700\n"},
               flags, two_shops);
    check_each({"V1,V2,V3,shop\n" + rows, "Jan,Feb,Mar,shop\n" + rows}, flags,
               "a: 100 200 300 > 4 | b: 400 500 700 > 4");
  }
  CHECK(outcome("2021,2022,2023,store\n100,200,300,71\n400,500,700,72\n", "layout=rows") ==
        "71: 100 200 300 > 2024-01-01 | 72: 400 500 700 > 2024-01-01");
  CHECK(outcome("area,2022,2023,item\nN,1,2,tea\nN,3,5,milk\n", "layout=rows") ==
        "N/tea: 1 2 > 2024-01-01 | N/milk: 3 5 > 2024-01-01");
  check_each(
      {"a,b,Year,Month\n100,400,2023,Nov\n200,500,,Dec\n300,700,2024,Jan\n",
       "a,b,Row Labels\n300,900,2023\n100,400,Nov\n200,500,Dec\n300,700,2024\n300,700,Jan\n"},
      "value=all", two_shops);
  CHECK(outcome("2023,2024,Month\n,300,Jan\n100,,Nov\n200,,Dec\n") ==
        "y: 100 200 300 > 2024-02-01");
}

TEST_CASE("A row of units may stand anywhere in the header") {
  for (const std::string units : {",EUR,EUR,EUR\n", "Unit,1000 t,1000 t,1000 t\n", ",-,-,-\n",
                                  ",Actual,Actual,Estimate\n", ",,,\n"}) {
    const std::string years = ",2023,,2024\n", months = "shop,Nov,Dec,Jan\n";
    check_each({fmt::format("{}{}{}{}", units, years, months, shop_rows),
                fmt::format("{}{}{}{}", years, units, months, shop_rows),
                fmt::format("{}{}{}{}", years, months, units, shop_rows)},
               "layout=rows", two_shops);
  }
  check_each({"Year,Month,a,b\n,,EUR,EUR\n" + month_rows, ",,a,b\nYear,Month,kg,EUR\n" + month_rows,
              "Year,Month,a,b\n,,tonnes,pieces\n" + month_rows},
             "value=all", two_shops);
  const std::string groups = ",N,,N Total\n", items = "Date,a,b,\n", units = ",EUR,EUR,EUR\n",
                    rows = "2023-11,1,4,5\n2023-12,2,5,7\n2024-01,3,7,10\n";
  check_each({groups + units + items + rows, groups + items + units + rows}, "value=all",
             "a: 1 2 3 > 2024-02-01 | b: 4 5 7 > 2024-02-01");
  CHECK(outcome("Month,2023,2024\n,EUR,EUR\nJan,,3\nNov,1,\nDec,2,\n") == "y: 1 2 3 > 2024-02-01");
}

TEST_CASE("Each measure is a series, and the measures' totals are left out") {
  const std::string wanted =
      "a/Sum of x: 1 2 > 2024-03-01 | a/Sum of n: 30 40 > 2024-03-01 | "
      "b/Sum of x: 5 7 > 2024-03-01 | b/Sum of n: 60 80 > 2024-03-01";
  check_each({",2024-01,,2024-02,,Total Sum of x,Total Sum of n\n"
              "Row Labels,Sum of x,Sum of n,Sum of x,Sum of n\n"
              "a,1,30,2,40,3,70\nb,5,60,7,80,12,140\nGrand Total,6,90,9,120,15,210\n",
              ",Sum of x,,Sum of n\n,2024,,2024\nshop,Jan,Feb,Jan,Feb\na,1,2,30,40\nb,5,7,60,80\n",
              "shop,Values,2024-01,2024-02\na,Sum of x,1,2\n,Sum of n,30,40\nb,Sum of x,5,7\n"
              ",Sum of n,60,80\nTotal Sum of x,,6,9\nTotal Sum of n,,90,120\n"},
             "layout=rows", wanted);
  CHECK(outcome(",a,,b,,Total Sum of x,Total Sum of n\n"
                "Row Labels,Sum of x,Sum of n,Sum of x,Sum of n\n"
                "2024-01,1,30,5,60,6,90\n2024-02,2,40,7,80,9,120\nGrand Total,3,70,12,140,15,210\n",
                "value=all") == wanted);
  CHECK(outcome("Date,Data,\n2024-01,Sum - x,1\n,Sum - n,30\n2024-02,Sum - x,2\n,Sum - n,40\n") ==
        "Sum - x: 1 2 > 2024-03-01 | Sum - n: 30 40 > 2024-03-01");
}

TEST_CASE("Empty cells among several measures of a pivot of sums are 0") {
  CHECK(outcome(",x,,,,n\nshop,2021,2022,2023,2024,2021,2022,2023,2024\na,1,,3,4,,6,7,\n"
                "b,1,1,1,1,2,2,2,2\nGrand Total,2,1,4,5,2,8,9,2\n",
                "layout=rows") ==
        "a/x: 1 0 3 4 > 2025-01-01 | a/n: 6 7 0 > 2025-01-01 | b/x: 1 1 1 1 > 2025-01-01 | "
        "b/n: 2 2 2 2 > 2025-01-01");
}

TEST_CASE("Filters, remarks and unused labels are no data") {
  const std::string header = "Row Labels,2023-11,2023-12,2024-01\n";
  check_each({"Store,12\nYear,(All)\n\n" + header + shop_rows, header + shop_rows + "(blank),,,\n",
              ",2023,,2024\nshop,Nov,Dec,Jan,,Target,500\n" + shop_rows,
              "shop,Nov 2023,Dec,Jan\n" + shop_rows},
             "layout=rows", two_shops);
  CHECK(outcome("Year,2024\n\nRow Labels,Jan,Feb,Mar,Apr\na,1,2,3,5\n\nRate,1.08\n",
                "layout=rows") == "a: 1 2 3 5 > 2024-05-01");
  CHECK(outcome("id,V1,Grand Total,\na,7,7,\n", "layout=rows") == "a: 7 > 2");
  const std::string down = "2023,3\nNov,1\nDec,2\n2024,4\nJan,4\n";
  check_each({"Row Labels,y\n" + down + "(blank),\nGrand Total,7\n\nRate,1.08\n",
              "Store,12\nTill,3\n\nRow Labels,y\n<11/1/2023,\n" + down,
              "Row Labels,y\n2023,3,,Target,500\n" + down.substr(7),
              "Year,Period,y\n2023,Nov,1\n2023,Dec,2\n2023,Q4,3\n2024,Jan,4\n"},
             "value=all", "y: 1 2 4 > 2024-02-01");
}

TEST_CASE("Years and months may be on different axes, beside names") {
  const std::string wanted = "a: 1 2 > 2024-02-01 | b: 3 4 > 2024-02-01";
  check_each({",a,,b\nMonth,2023,2024,2023,2024\nJan,,2,,4\nDec,1,,3,\n",
              "shop,Year,Jan,Nov,Dec\na,2023,,,1\na,2024,2,,\nb,2023,,,3\nb,2024,4,,\n"},
             "layout=rows", wanted);
}

TEST_CASE("A pivot that cannot be read is refused with the cause") {
  const auto refused = [](const std::string& text) { return refusal(text, "layout=rows"); };
  check_has(refused("id,2023-01,2023-02\na,1,2\n\nid,2024-01,2024-02\nb,3,4\n"),
            {"line 4", "second table"});
  check_has(refused("id,2023-01,2023-02,,id,2023-01,2023-02\na,1,2,,a,3,4\n"), {"line 1", "twice"});
  check_has(refused("shop,45292,45323,45352\na,1,2,3\n"), {"45292", "format them as dates"});
  check_has(refused("Row Labels,2022,2023\nN,2,3\ntea,1,2\nmilk,3,4\nS,6,7\ntea,5,6\nmilk,7,8\n"),
            {"line 6", "tabular form"});
}

TEST_CASE("Times across the header are not taken for series") {
  for (const char* text : {"item,2024-01,2024-02\ntea,1,2\nmilk,3,5\n",
                           ",2023,,2024\nRow Labels,Nov,Dec,Jan\ntea,1,2,4\nmilk,3,5,9\n"}) {
    for (const char* flags : {"", "value=all"}) check_has(refusal(text, flags), {"--layout rows"});
  }
  CHECK(outcome("shop,from,until,sold\na,2024-01-01,2024-01-07,\na,2024-01-08,2024-01-14,2\n"
                "a,2024-01-15,2024-01-21,3\n") == "sold: 2 3 > 2024-01-22");
  CHECK(outcome("day,2024-01,2024-02\nMon,1,2\nTue,3,5\n", "value=all time=none") ==
        "2024-01: 1 3 > 3 | 2024-02: 2 5 > 3");
}

TEST_CASE("A Total with no inner label is left out even if it does not add up") {
  CHECK(outcome("shop,item,2023,2024\na,tea,1,2\n,milk,3,6\nTotal,,2,4\n", "layout=rows") ==
        "a/tea: 1 2 > 2025-01-01 | a/milk: 3 6 > 2025-01-01");
}

TEST_CASE("A misspelled first month is no group, but a year's only shop is") {
  check_has(refusal("Row Labels,y\n2023,6\nJnu,1\nFeb,2\nMar,3\n2024,9\nJnu,4\nFeb,5\n"),
            {"line 3", "'Jnu' is not a time"});
  CHECK(outcome("Row Labels,y\n2023,3\nYork,3\nNov,1\nDec,2\n2024,9\nYork,9\nJan,4\nFeb,5\n") ==
        "York: 1 2 4 5 > 2024-03-01");
}

}  // namespace emmsp::test
