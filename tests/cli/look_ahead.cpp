// Each forecast of a backtest is the forecast from a file that ends at its origin.
#include <map>

#include "cli/clocks.hpp"
#include "cli/fixtures.hpp"

namespace emmsp::test {
namespace {

struct Row {
  std::string time;
  std::string step;  ///< The `ds` of the point that holds it.
  int value = 0;
  int factor = 0;
};

struct Table {
  std::vector<Row> rows;
  std::string flags;
  int horizon = 0;  ///< A usual one.

  /// Rows after the first `known` keep only their factor, or are left out if that is not wanted.
  [[nodiscard]] std::string text(std::size_t known, bool has_factor) const {
    std::string text = "ds,y,x\n";
    for (std::size_t i = 0; i < (has_factor ? rows.size() : known); ++i) {
      text += rows[i].time + "," + (i < known ? std::to_string(rows[i].value) : "") + "," +
              std::to_string(rows[i].factor) + "\n";
    }
    return text;
  }
};

class Maker {
 public:
  explicit Maker(unsigned seed) : random_(seed) {}

  int below(int end) { return static_cast<int>(random_() % end); }
  std::string one_of(const Lines& choices) {
    return choices[below(static_cast<int>(choices.size()))];
  }

  /// Days from a Monday, of which the last `closed` of each week open only late in the file.
  Table days(int closed, int sales_a_day, int percent_missing) {
    Table table{{}, sales_a_day > 1 ? " --freq D --agg sum" : "", 7};
    for (int day = 0; day < 126; ++day) {
      if ((day < 100 && day % 7 >= 7 - closed) || below(100) < percent_missing) continue;
      const std::string date = clock_text(utc_seconds(2024, 4, 1 + day), "%F");
      for (int sales = 1 + below(sales_a_day); sales > 0; --sales) add(table, date, date, day % 7);
    }
    return table;
  }

  /// Office hours, which grow longer late in the file.
  Table office_hours() {
    Table table{{}, "", 10};
    for (int day = 0; day < 40; ++day) {
      for (int hour = 9; hour < (day < 35 ? 17 : 19) && day % 7 < 5; ++hour) {
        const std::string time = clock_text(utc_seconds(2024, 4, 1 + day, hour));
        add(table, time, time, hour);
      }
    }
    return table;
  }

  Table hours(const Clocks& clocks, std::int64_t change, bool has_zone) {
    Table table{{}, has_zone ? " --tz " + clocks.name : "", 12};
    for (std::int64_t time = change - 20 * a_day; time < change + 30 * an_hour; time += an_hour)
      add(table, clocks.stamp(time), clocks.stamp(time),
          static_cast<int>(clocks.local(time) % a_day / an_hour));
    return table;
  }

 private:
  void add(Table& table, const std::string& time, const std::string& step, int phase) {
    const int factor = below(10);
    table.rows.push_back({time, step, 50 + 9 * phase + 2 * factor + below(8), factor});
  }

  std::mt19937 random_;
};

/// Gives the number of origins that were compared.
int compare(const Workplace& place, const Table& table, const std::string& options,
            const std::string& origins, bool has_factor) {
  const std::string flags =
      table.flags + options + (has_factor ? " --exog x" : "") + " --value y -q";
  CAPTURE(flags, origins);
  place.write("whole.csv", table.text(table.rows.size(), false));
  const Lines rows = place.lines(
      "emmsp backtest whole.csv --baselines none -o scores.csv "
      "--predictions past.csv" +
      flags + origins + " && tail -n +2 past.csv");
  std::map<std::string, Lines> by_cutoff;
  for (const std::string& row : rows) {
    Lines cells = split(row, ',');
    std::string forecast = cells[0] + "," + cells[1];
    for (std::size_t i = 4; i < cells.size(); ++i) forecast += "," + cells[i];
    by_cutoff[cells[2]].push_back(forecast);
  }
  int compared = 0;
  for (const auto& [cutoff, expected] : by_cutoff) {
    const auto last =
        std::find_if(table.rows.rbegin(), table.rows.rend(),
                     [&, &time = cutoff](const Row& row) { return row.step == time; });
    if (last == table.rows.rend()) continue;  // A day with no sales ends no file.
    place.write("cut.csv", table.text(table.rows.rend() - last, has_factor));
    CAPTURE(cutoff);
    CHECK(place.lines("emmsp forecast cut.csv" + flags + " >out.csv && tail -n +2 out.csv") ==
          expected);
    ++compared;
  }
  return compared;
}

}  // namespace

TEST_CASE("a backtest's rows are those of the file cut at each origin, over random options") {
  const Workplace place;
  Maker maker(22);
  int compared = 0;
  for (int round = 0; round < 24; ++round) {
    const Clocks& clocks = maker.below(2) == 0 ? berlin : new_york;
    const std::int64_t change = maker.below(2) == 0 ? clocks.forward : clocks.back;
    const int kind = round % 8;
    const Table table = kind < 2    ? maker.days(1 + kind, 1, 0)
                        : kind == 2 ? maker.days(1, 1, 15)
                        : kind == 3 ? maker.days(1 + maker.below(2), 4, 0)
                        : kind == 4 ? maker.office_hours()
                                    : maker.hours(clocks, change, kind > 5);
    const int steps = table.horizon + maker.below(3);
    const std::string options =
        " -H " + std::to_string(steps) + " --model " +
        maker.one_of({"auto", "auto", "structural", "classic", "seasonal-naive"}) +
        maker.one_of({"", " --level 50 --quantiles 5,60", " --point mean", " --ceiling 100"}) +
        maker.one_of({"", "", " --summarize sum", " --summarize max:4", " --summarize mean:3"}) +
        maker.one_of({"", " --holidays DE", " --outliers keep", " --calendar none"});
    // Where the file has no row for a coming time, a forecast would have no factor for it.
    const bool has_factor = (kind < 2 || kind > 5) && maker.below(2) == 0;
    const std::string origins = " --origins 6 --stride " + std::to_string(5 + maker.below(4));
    compared += compare(place, table, options, origins, has_factor);
  }
  CHECK(compared > 100);
}

TEST_CASE("the first weeks, and weeks of sparse rows, know only their own closed times") {
  const Workplace place;
  Maker maker(5);
  const std::string options = " -H 7 --model seasonal-naive";
  for (const Table& table : {maker.days(1, 1, 0), maker.days(2, 1, 0)})
    CHECK(compare(place, table, options, " --origins 110 --stride 1", false) > 75);
  CHECK(compare(place, maker.days(1, 1, 45), options, " --origins 95 --stride 1", false) > 35);
}

TEST_CASE("a backtest scores each forecast against the value at its own time") {
  const Workplace place;
  Maker maker(1);
  for (const Table& table : {maker.days(1, 1, 0), maker.hours(berlin, berlin.forward, true)}) {
    place.write("in.csv", table.text(table.rows.size(), false));
    const std::string flags =
        " in.csv --value y -H 9 --origins 12 --stride 3 --scores crps" + table.flags;
    const Lines scores =
        place.lines("emmsp backtest --predictions past.csv --report page.html" + flags);
    std::map<std::string, int> values;
    for (const Row& row : table.rows) values[row.time] = row.value;
    double errors = 0, count = 0;
    for (const std::string& row : place.lines("tail -n +2 past.csv")) {
      REQUIRE(field(row, 3).empty() == !values.contains(field(row, 1)));
      if (field(row, 3).empty()) continue;
      CHECK(number(row, 3) == values[field(row, 1)]);
      errors += std::abs(number(row, 3) - number(row, 4));
      ++count;
    }
    CHECK(number(scores.at(1), 3) == Approx(errors / count));
    CHECK(place.lines("emmsp batch --backtest --overwrite --out out" + flags +
                      "; cat out/scores.csv") == scores);
  }
}

TEST_CASE("without a zone, a backtest shows the hour by which forecasts miss") {
  const Workplace place;
  std::string text = "ds,y\n";
  for (std::int64_t time = berlin.forward - 9 * a_day; time < berlin.forward + 20 * an_hour;
       time += an_hour)
    text += berlin.stamp(time) + (has(berlin.stamp(time), " 08:00") ? ",25\n" : ",1\n");
  place.write("in.csv", text);
  const std::string backtest = "emmsp backtest in.csv -H 24 --origins 1 --model seasonal-naive";
  CHECK(number(place.lines(backtest).at(1), 3) > 1.9);
  CHECK(number(place.lines(backtest + " --tz Europe/Berlin").at(1), 3) == 0);
}

}  // namespace emmsp::test
