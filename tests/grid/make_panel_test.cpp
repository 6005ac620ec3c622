// Columns in memory: the panel's layout, and errors that name rows and arguments.
#include "grid/make_panel.hpp"

#include <limits>

#include "io/reading.hpp"

namespace emmsp::test {
namespace {

constexpr double gap = std::numeric_limits<double>::quiet_NaN();

/// A column named y, on these days of January 2024.
grid::Columns on_days(const std::vector<int>& days, std::vector<double> values) {
  grid::Columns columns;
  for (const int date : days) columns.times.push_back(seconds_at(2024, 1, date) * 1'000'000);
  columns.values = {{"y", std::move(values)}};
  return columns;
}

std::string error_of(const grid::Columns& columns, const grid::GridOptions& options = {}) {
  try {
    grid::make_panel(columns, options);
  } catch (const Error& error) {
    const auto keyword = [](std::string_view name, std::string_view value) {
      return value.empty() ? std::string(name) : fmt::format("{}=\"{}\"", name, value);
    };
    return message_of(error).text({keyword});
  }
  return "accepted";
}

}  // namespace

TEST_CASE("a panel has its values end to end, and its factors likewise") {
  grid::Columns columns = on_days({3, 1, 1, 1, 2, 4, 2}, {3, gap, 10, 1, 20, gap, gap});
  columns.ids.parts = {{"a", "bad", "b"}};
  columns.id_of_row = {0, 1, 2, 0, 2, 0, 1};
  columns.factors = {{"x", {33, 0, 7, 11, 8, 44, 0}}};
  const grid::TimedPanel panel = grid::make_panel(columns);
  CHECK(joined(panel.values) == "1 _ 3 10 20");
  CHECK(panel.offsets == std::vector<std::size_t>{0, 3, 3, 5});
  CHECK(joined(panel.factors.at(0)) == "11 _ 33 44 7 8");
  CHECK(panel.factor_offsets == std::vector<std::size_t>{0, 4, 4, 6});
  CHECK(panel.series.at(1).error.text() == "every value is missing; check --value and --na");
  CHECK(panel.series.at(2).id == "b");
  CHECK(joined(panel.series[2].values) == "10 20");
  CHECK(joined(panel.factor(2, 0)) == "7 8");
  CHECK(next_stamp(panel.series[2]) == "2024-01-03");
}

TEST_CASE("hourly times in memory give the daily and weekly periods") {
  grid::Columns columns = on_days({}, {1, 2, 3});
  for (int i = 0; i < 3; ++i) columns.times.push_back((new_year + i * hour) * 1'000'000);
  CHECK(grid::make_panel(columns).series.at(0).timeline.seasons().periods == std::vector{24, 168});
}

TEST_CASE("an infinity in memory is a gap") {
  const grid::Columns columns = on_days({}, {1, std::numeric_limits<double>::infinity(), 3});
  CHECK(joined(grid::make_panel(columns).values) == "1 _ 3");
}

TEST_CASE("errors about columns in memory name the row and the argument") {
  CHECK(error_of(on_days({1, 2, 1, 2}, {1, 2, 3, 4})) ==
        "row 3: 2024-01-01 is also on row 1, and 2 of 4 rows repeat a time; if they are records "
        "such as sales, add agg=\"sum\" or agg=\"count\"; to average them add agg=\"mean\", or if "
        "they are several series, to tell them apart add a column of ids");
  grid::Columns columns = on_days({1, 2, 3, 4}, {1, 2, 3, 4});
  columns.times[3] += calendar::one_hour;
  check_has(error_of(columns), {"row 4: the times are irregular", "freq=\"none\"", "freq=\"1D\""});
  // Data frames store a missing time as the lowest integer.
  columns.times[1] = std::numeric_limits<calendar::Stamp>::min();
  check_has(error_of(columns), {"row 2: the time is missing"});

  columns = on_days({1, 2, 3}, {1, 2, 3});
  columns.zones = {{}, {}, {calendar::Zone::Notation::utc, 0}};
  check_has(error_of(columns), {"row 3: only one of this time and that on row 1"});
  columns.zones = {};
  columns.ids.parts = {{"a"}};
  columns.id_of_row = {0, 1, 0};
  check_has(error_of(columns), {"row 2: the id is missing"});
}

TEST_CASE("columns that do not make a table are refused") {
  check_has(error_of({}), {"no column of values"});
  check_has(error_of(on_days({}, {})), {"no rows"});
  check_has(error_of(on_days({1, 2}, {1})), {"same number of rows"});
  check_has(error_of(on_days({}, {1}), {.frequency = calendar::parse_frequency("D")}),
            {"freq needs timestamps"});
  grid::Columns columns = on_days({1, 2}, {1, 2});
  columns.factors = {{"x", {}}};
  check_has(error_of(columns), {"column 'x' has 0 rows, but column 'y' has 2"});
  columns.factors = {};
  columns.ids.parts = {{"a"}};
  check_has(error_of(columns), {"given together"});
}

}  // namespace emmsp::test
