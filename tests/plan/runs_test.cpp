#include "plan/runs.hpp"

#include "support/catch.hpp"

namespace emmsp::plan {
namespace {

using calendar::Frequency;

Stamp day(int year, int month, int number) {
  return calendar::midnight({year, month, number}).value_or(0);
}

const calendar::TimeGrid months{{Frequency::Unit::months, 1}, day(2000, 1, 1), {}};

}  // namespace

TEST_CASE("a week that spans two months is split by its days") {
  const calendar::Timeline weeks(
      {{Frequency::Unit::fixed, calendar::one_week}, day(2024, 1, 1), {}});
  // The origin is 12 February. February began in the week of 29 January, and has 29 days.
  const std::vector<Run> runs = lay_out({weeks, 6}, 4, {.periods = months});
  REQUIRE(runs.size() == 2);
  CHECK(runs[0].from == Approx(-11.0 / 7));
  CHECK(runs[0].to == Approx(18.0 / 7));
  CHECK((runs[1].to == 4 && runs[1].is_cut_short));
  CHECK(lay_out({weeks, 6}, 3, {.periods = months, .until = day(2024, 3, 1)}).size() == 1);
}

TEST_CASE("a step's time does not depend on the day that labels it") {
  const calendar::Timeline quarter_ends({{Frequency::Unit::months, 3}, day(2024, 3, 31), {31}});
  CHECK(StepAxis(quarter_ends, 1).start_of(0) == day(2024, 4, 1));
  CHECK(StepAxis(quarter_ends, 1).place_of(day(2024, 10, 1)) == 2);
  const calendar::Timeline business({{Frequency::Unit::business_days}, day(2024, 5, 27), {}});
  // 1 June is a Saturday, so May ends with the fifth step.
  CHECK(StepAxis(business, 0).place_of(day(2024, 6, 1)) == 5);
  CHECK(StepAxis(business, 0).place_of(day(2024, 6, 3)) == 5);
}

}  // namespace emmsp::plan
