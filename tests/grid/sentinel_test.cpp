// Values such as -999, which mean "missing" in some series and are real in others.
#include "grid/make_panel.hpp"
#include "io/reading.hpp"

namespace emmsp::test {

TEST_CASE("a sentinel far from all other values is missing") {
  for (const char* mark :
       {"-999", "-9999.0", "-99.9", "-200", "9999", "999.9", "65535", "9.97e36"}) {
    CAPTURE(mark);
    CHECK(outcome(fmt::format("y\n20\n{0}\n21\n19\n{0}\n", mark)) == "y: 20 _ 21 19 > 5");
  }
  CHECK(outcome("y\n500\n-999\n3000\n-9999\n900\n") == "y: 500 _ 3000 _ 900 > 6");
  CHECK(outcome("y\n-300\n-999\n-320\n") == "y: -300 _ -320 > 4");
  CHECK(joined(load("y,x\n3,2\n4,-999\n5,3\n", "exog=x").factor(0, 0)) == "2 _ 3");
  check_has(notes_on("y\n3\n-999\n-4\n-999\n5\n"), {"-999 occurs 2 times", "--na=none"});
  grid::Columns columns;
  columns.values = {{"y", {20, -999, 21}}};
  CHECK(joined(grid::make_panel(columns).values) == "20 _ 21");
}

TEST_CASE("a value that only looks like a sentinel is kept") {
  CHECK(outcome("y\n20\n-999\n21\n", "na=none") == "y: 20 -999 21 > 4");
  CHECK(outcome("y\n0\n-999\n0\n-50\n") == "y: 0 -999 0 -50 > 5");
  CHECK(outcome("y\n49\n999\n59\n") == "y: 49 999 59 > 4");
  CHECK(outcome("y\n3\n-200\n1400\n") == "y: 3 -200 1400 > 4");
  check_has(notes_on("y\n3\n-200\n1400\n"), {"--na=-200"});
  check_has(notes_on(rows("%F,-999", 9, day)), {"-999 occurs 9 times", "--na=-999"});
  CHECK(notes_on("y\n-150\n-200\n-190\n100\n").empty());
  CHECK(notes_on("y\n990\n999\n995\n").empty());
}

TEST_CASE("sentinels are judged by their own series, before it is added up") {
  const std::string days =
      "id,ds,y\n" + rows("a,%F,1%nb,%F,-900", 13, day) + "a,2024-01-14,-999\nb,2024-01-14,-999\n";
  CHECK(outcome(days, "agg=min freq=W") == "a: 1 1 > 2024-01-15 | b: -900 -999 > 2024-01-15");
  // Among sales, -999 is the refund of one.
  CHECK(outcome("2024-01-01,1200\n2024-01-01,5\n2024-01-02,7\n2024-01-02,-999\n", "agg=sum") ==
        "y: 1205 -992 > 2024-01-03");
  CHECK(outcome("2024-01-01,12\n2024-01-01,5\n2024-01-02,7\n2024-01-02,-999\n", "agg=sum") ==
        "y: 17 7 > 2024-01-03");
  CHECK(notes_on("2024-01-01,1\n2024-01-02,998\n2024-01-02,1\n", "agg=sum").empty());
}

}  // namespace emmsp::test
