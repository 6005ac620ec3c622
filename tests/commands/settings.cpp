#include "commands/settings.hpp"

#include <cmath>

#include "emmsp/error.hpp"
#include "support/catch.hpp"

using namespace emmsp::commands;

TEST_CASE("A count is decimal, whole and positive") {
  CHECK(parse_count("-H", "024") == 24);
  CHECK(parse_count("-H", "1e3") == 1000);
  for (const char* bad : {"", "0", "-1", "1.5", "24h", "0x10", "nan", "inf", "3e9"}) {
    INFO(bad);
    CHECK_THROWS_AS(parse_count("-H", bad), emmsp::Error);
  }
}

TEST_CASE("Periods, levels and the floor take their words") {
  CHECK(parse_periods({"24", " 168"}).value() == std::vector{24, 168});
  CHECK(parse_periods({"none"}).value().empty());
  CHECK_FALSE(parse_periods({"auto"}).has_value());
  CHECK_THROWS_AS(parse_periods({"24", "none"}), emmsp::Error);
  CHECK(parse_levels({"99.5", "50", "50"}) == std::vector{99.5, 50.0});
  CHECK(parse_levels({"none"}).empty());
  for (const char* bad : {"0.95", "100", "x"}) CHECK_THROWS_AS(parse_levels({bad}), emmsp::Error);
  CHECK_FALSE(parse_floor("auto").has_value());
  CHECK(parse_floor("none").value() == -INFINITY);
  CHECK(parse_floor("-2.5").value() == -2.5);
  CHECK_THROWS_AS(parse_floor("nan"), emmsp::Error);
}

TEST_CASE("Windows are ranges or lists") {
  CHECK(parse_windows({"24:100:24"}) == std::vector{24, 48, 72, 96});
  CHECK(parse_windows({"9", "3:5", "4"}) == std::vector{3, 4, 5, 9});
  CHECK(parse_windows({"2147483647:2147483647:2147483647"}).size() == 1);
  for (const char* bad : {"5:3", "1:9:0", "1:2:3:4", "1:", ":", "1:2000000000"}) {
    INFO(bad);
    CHECK_THROWS_AS(parse_windows({bad}), emmsp::Error);
  }
}
