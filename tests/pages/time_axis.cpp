#include "pages/time_axis.hpp"

#include "io/read.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

TEST_CASE("Time ticks fall where a unit of the calendar begins") {
  const emmsp::test::Sandbox box;
  box.write("in.csv", "ds,y\n2023-12-30 21:00,1\n2023-12-30 22:00,2\n2023-12-30 23:00,3\n");
  const emmsp::io::Data data = emmsp::io::read(box.path("in.csv"));
  const emmsp::grid::TimedSeries& series = data.series.at(0);
  const auto first_tick = [&](std::size_t last) {
    const emmsp::report::Axis axis = emmsp::pages::time_axis(series, 0, last);
    CHECK(axis.ticks.size() >= 3);
    CHECK(axis.ticks.size() <= 8);
    return axis.ticks.at(0).label + " at " + axis.name(axis.ticks.at(0).at);
  };
  CHECK(first_tick(20) == "2023-12-30 22:00 at 2023-12-30 22:00:00");
  CHECK(first_tick(200) == "2023-12-31 at 2023-12-31 00:00:00");
  CHECK(first_tick(5000) == "2024-01 at 2024-01-01 00:00:00");
  CHECK(first_tick(1'000'000) == "2024 at 2024-01-01 00:00:00");
}
