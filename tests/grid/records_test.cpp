// From records to series: aggregates, zeros, partly covered steps and closed times.
#include <algorithm>
#include <numeric>
#include <random>

#include "grid/make_panel.hpp"
#include "io/reading.hpp"

namespace emmsp::test {
namespace {

/// Sales at random times of day, with what each store sold in each week.
struct Ledger {
  explicit Ledger(unsigned seed) {
    std::mt19937 random(seed);
    const int weeks = 3 + static_cast<int>(random() % 6),
              stores = 1 + static_cast<int>(random() % 40);
    std::vector<std::string> lines;
    for (int store = 0; store < stores; ++store) {
      auto& sold = amounts[fmt::format("s{}", store)];
      sold.resize(weeks);
      const unsigned most = store == 0 ? 400 : 1 + random() % 4;
      for (int week = 0; week < weeks; ++week) {
        // The first store sells on the first and the last day, and every store in the first week.
        std::vector<std::int64_t> times(random() % most + (week == 0 ? 1 : 0));
        for (std::int64_t& time : times) time = static_cast<std::int64_t>(random() % (7 * day));
        if (store == 0) times.insert(times.end(), {hour, 7 * day - hour});
        std::sort(times.begin(), times.end());
        times.erase(std::unique(times.begin(), times.end()), times.end());
        for (const std::int64_t time : times) {
          sold[week].push_back(static_cast<int>(random() % 200) - 20);
          lines.push_back(fmt::format("{},s{},{}\n", spell(new_year + week * 7 * day + time), store,
                                      sold[week].back()));
        }
      }
    }
    std::shuffle(lines.begin(), lines.end(), random);
    text = "time,store,quantity\n";
    for (const std::string& line : lines) text += line;
  }

  std::string text;
  std::map<std::string, std::vector<std::vector<int>>> amounts;
};

double expected_of(const std::string& how, const std::vector<int>& sold) {
  const double sum = std::accumulate(sold.begin(), sold.end(), 0.0);
  const auto count = static_cast<double>(sold.size());
  if (how == "sum") return sum;
  if (how == "count") return count;
  if (sold.empty()) return NAN;
  if (how == "min") return *std::min_element(sold.begin(), sold.end());
  if (how == "max") return *std::max_element(sold.begin(), sold.end());
  return how == "last" ? sold.back() : sum / count;
}

/// One row at each of these hours, on the days of the week that `days` has, with Monday as 0.
std::string opening(int weeks, std::string_view days, const std::vector<int>& hours) {
  std::string text;
  for (int date = 0; date < 7 * weeks; ++date) {
    if (days.find(static_cast<char>('0' + date % 7)) == std::string_view::npos) continue;
    for (const int at : hours) text += spell(new_year + date * day + at * hour, "%F %T,1\n");
  }
  return text;
}

/// "6 > next": the periods and the next stamp.
std::string week_of(const std::string& text, const std::string& flags = "") {
  const io::Data data = load(text, flags);
  std::string periods;
  for (const int period : data.series.at(0).timeline.seasons().periods)
    periods += std::to_string(period) + ' ';
  return periods + "> " + next_stamp(data.series[0]);
}

}  // namespace

TEST_CASE("known totals, scattered into shuffled records, are read back") {
  for (unsigned seed = 0; seed < 25; ++seed) {
    const Ledger ledger(seed);
    for (const std::string how : {"sum", "count", "mean", "min", "max", "last"}) {
      const io::Data data = load(ledger.text, "id=store freq=W agg=" + how);
      REQUIRE(data.series.size() == ledger.amounts.size());
      for (const grid::TimedSeries& series : data.series) {
        std::vector<double> expected;
        for (const std::vector<int>& sold : ledger.amounts.at(series.id))
          expected.push_back(expected_of(how, sold));
        while (std::isnan(expected.back())) expected.pop_back();
        CAPTURE(seed, how, series.id, series.error.text(), joined(series.values), joined(expected));
        REQUIRE(series.timeline.format(0) == "2024-01-01");
        REQUIRE(std::equal(expected.begin(), expected.end(), series.values.begin(),
                           series.values.end(), [&](double a, double b) {
                             return std::isnan(a) ? std::isnan(b)
                                                  : std::abs(a - b) <= (how == "mean" ? 1e-9 : 0);
                           }));
      }
    }
  }
}

TEST_CASE("a shard of records has the whole file's grid and end") {
  const Ledger ledger(3);
  const Sandbox box;
  box.write("in.csv", ledger.text);
  const io::ReadOptions options = options_from("id=store freq=D agg=sum");
  const io::Data whole = io::read(box.path("in.csv"), options);
  REQUIRE(whole.series.size() > 2);
  REQUIRE(io::survey(box.path("in.csv"), options).size() == whole.series.size());
  for (std::size_t i = 0; i < whole.series.size(); ++i) {
    const io::Data part = io::read_chosen(box.path("in.csv"), options, {i});
    CHECK(joined(part.series.at(0).values) == joined(whole.series[i].values));
    CHECK(next_stamp(part.series[0]) == next_stamp(whole.series[0]));
  }
}

TEST_CASE("an aggregate settles repeated times, and an empty cell stays a gap") {
  const std::string text =
      "ds,y\n2024-01-01,1\n2024-01-01,2\n2024-01-02,\n2024-01-04,5\n2024-01-04,\n2024-01-04,3\n";
  CHECK(outcome(text, "agg=sum") == "y: 3 _ 0 8 > 2024-01-05");
  CHECK(outcome(text, "agg=sum fill=past") == "y: 3 _ _ 8 > 2024-01-05");
  CHECK(outcome(text, "agg=last") == "y: 2 _ _ 3 > 2024-01-05");
  CHECK(outcome(text, "agg=max fill=zero") == "y: 2 _ 0 5 > 2024-01-05");
  CHECK(outcome(text, "agg=count") == "count: 2 1 0 3 > 2024-01-05");
  CHECK(outcome(text, "agg=count value=y") == "y: 2 _ 0 2 > 2024-01-05");
  check_has(notes_on(text, "agg=sum"), {"count as 0", "--fill past", "pass over 2 missing values"});
  CHECK(outcome("ds,y\n1,1\n1,2\n3,4\n", "agg=sum") == "y: 3 _ 4 > 4");
  check_has(refusal("y\n1\n2\n", "agg=sum"), {"--agg", "--time"});
  check_has(refusal("ds,y\n2024-01-01,1e308\n2024-01-01,1e308\n", "agg=sum"), {"too large"});
}

TEST_CASE("rows are counted without a column of numbers") {
  const std::int64_t start = new_year + 9 * hour;
  for (const char* format : {"%F %T", "{2}", "%F,%R", "%FT%TZ,opened", "#{0},%d.%m.%Y %R"}) {
    CAPTURE(format);
    CHECK(outcome(rows(format, 3, 7, start) + rows(format, 2, 2 * hour, start + 13 * day),
                  "agg=count freq=W") == "count: 3 2 > 2024-01-15");
  }
  CHECK(outcome("ds,order\n2024-01-01,A\n2024-01-01,B\n2024-01-02,C\n", "agg=count value=order") ==
        "order: 2 1 > 2024-01-03");
  CHECK(outcome("date,queue\n45292,a\n45292,b\n45294,a\n", "agg=count") ==
        "count: 2 0 1 > 2024-01-04");
  CHECK(outcome("date,hour\n2024-01-01,9\n2024-01-01,9\n2024-01-01,11\n", "agg=count freq=h") ==
        "count: 2 0 1 > 2024-01-01 12:00:00");
  grid::Columns columns;
  columns.times = {0, 0, 2 * calendar::one_day};
  CHECK(joined(grid::make_panel(columns, {.aggregate = grid::Aggregate::count}).values) == "2 0 1");
}

TEST_CASE("with zeros, every series runs to the file's last step") {
  const std::string text =
      "id,ds,y\na,2024-01-01,1\na,2024-01-03,1\na,2024-01-05,1\nb,2024-01-02,2\nb,2024-01-08,2\n";
  CHECK(outcome(text, "fill=zero") ==
        "a: 1 0 1 0 1 0 0 0 > 2024-01-09 | b: 2 0 0 0 0 0 2 > 2024-01-09");
  CHECK(outcome(text, "fill=zero cutoff=2024-01-06") ==
        "a: 1 0 1 0 1 0 > 2024-01-07 | b: 2 0 0 0 0 > 2024-01-07");
  // The factors' future does not make the file longer, and factors are averaged.
  const io::Data data = load(
      "ds,y,x\n2024-01-01,1,2\n2024-01-01,1,4\n2024-01-03,1,5\n2024-01-04,,6\n", "agg=sum exog=x");
  CHECK(joined(data.values) == "2 0 1");
  CHECK(joined(data.factor(0, 0)) == "3 _ 5 6");
  const std::string sales = rows("%F,1%n%F,2", 20, day) + "2042-01-21,1\n";
  check_has(refusal(sales, "agg=sum freq=M"), {"line 41", "2042-01-21", "correct or remove"});
}

TEST_CASE("regular rows keep their gaps, their own ends and their own days") {
  const std::string days = rows("%F,1", 14, day) + rows("%F,1", 14, day, new_year + 21 * day);
  CHECK(outcome(days, "agg=sum freq=W") == "y: 7 7 _ 7 7 > 2024-02-05");
  check_has(notes_on(days, "agg=sum freq=W"), {"if no row means 0, add --fill zero"});
  check_has(notes_on(rows("%F,1", 12, day) + rows("%F,1", 14, day, new_year + 14 * day),
                     "agg=sum freq=W"),
            {"1 step had fewer values than the usual 7", "2024-01-08"});
  for (const char* format : {"%F,{0}", "%F,{0}%n%F,0"})
    CHECK(outcome(rows(format, 3, 7 * day, new_year + 6 * day), "agg=sum freq=W") ==
          "y: 1 2 3 > 2024-01-28");
  CHECK(outcome("2024-01,1\n2024-01,1\n2024-02,3\n2024-03,4\n2024-04,9\n", "agg=sum freq=Q") ==
        "y: 9 > 2024-04-01");
}

TEST_CASE("a step that is covered only in part is left out of a sum") {
  const std::string hours = rows("%F %T,1", 4 * 24, hour, new_year + 6 * hour);
  CHECK(outcome(hours, "agg=sum freq=D") == "y: 24 24 24 > 2024-01-05");
  check_has(notes_on(hours, "agg=count freq=D"),
            {"first step, 2024-01-01", "last step, 2024-01-05"});
  CHECK(outcome(hours, "agg=max freq=D") == "y: 1 1 1 1 1 > 2024-01-06");
  CHECK(outcome(hours + hours, "agg=sum freq=D") == "y: 48 48 48 > 2024-01-05");
  CHECK(outcome(rows("%F,1", 70, day), "agg=sum freq=M") == "y: 31 29 > 2024-03-01");
  check_has(refusal(hours, "agg=sum freq=M"), {"no whole step", "finer --freq"});
  // Each column of a wide file has its own start.
  CHECK(outcome("ds,a,b\n" + rows("%F,1,", 3, day) + rows("%F,1,1", 11, day, new_year + 3 * day),
                "agg=sum freq=W value=all") == "a: 7 7 > 2024-01-15 | b: 7 > 2024-01-15");

  const std::string sales = "ds,y\n2024-01-03 10:15,1\n2024-01-08 17:02,2\n2024-01-21 09:30,4\n";
  CHECK(outcome(sales, "agg=sum freq=W") == "y: 2 4 > 2024-01-22");
  const std::string later = sales + "2024-01-22 08:00,8\n2024-02-01 08:10,9\n";
  CHECK(outcome(later, "agg=sum freq=W") == "y: 2 4 8 > 2024-01-29");
  CHECK(outcome(later, "agg=sum freq=W cutoff=2024-01-28") == "y: 2 4 8 > 2024-01-29");
  CHECK(outcome(later, "agg=sum freq=W cutoff=2024-01-21T12:00") == "y: 2 > 2024-01-15");
}

TEST_CASE("closed times do not make a step partial") {
  CHECK(outcome(opening(4, "012345", {9, 10, 11}), "agg=sum freq=W") ==
        "y: 18 18 18 18 > 2024-01-29");
  CHECK(outcome(opening(1, "01234", {9, 10, 11, 12, 13, 14, 15, 16, 17, 18}), "agg=sum freq=D") ==
        "y: 10 10 10 10 10 > 2024-01-06");
  CHECK(outcome(opening(4, "12345", {9, 9, 14}), "agg=count freq=W") ==
        "count: 15 15 15 15 > 2024-01-29");
}

TEST_CASE("times of the week that never have a row are closed") {
  CHECK(week_of(opening(5, "012345", {0})) == "6 > 2024-02-05");
  CHECK(week_of(opening(5, "0123", {0})) == "4 > 2024-02-05");
  CHECK(week_of(opening(5, "024", {0})) == "3 > 2024-02-05");
  CHECK(week_of(opening(3, "01234", {9, 10, 11, 13})) == "4 20 > 2024-01-22 09:00:00");
  CHECK(week_of(opening(3, "0123456", {22, 23, 0})) == "3 21 > 2024-01-22 00:00:00");
  CHECK(week_of(opening(4, "01234", {9, 10, 11}) + opening(4, "5", {9})) ==
        "16 > 2024-01-29 09:00:00");
  CHECK(week_of(opening(5, "012345", {9, 9, 14}), "agg=sum freq=D") == "6 > 2024-02-05");
  CHECK(week_of(opening(5, "012345", {9, 9, 14}), "freq=D agg=mean") == "6 > 2024-02-05");
  check_has(notes_on(opening(5, "012345", {0})), {"closed", "Sunday"});
  CHECK(!load(opening(5, "012345", {0})).series.at(0).timeline.is_evenly_spaced());

  CHECK(week_of(opening(5, "012345", {0}), "closed=none") == "7 > 2024-02-04");
  CHECK(week_of(opening(5, "01234", {0}), "freq=D") == "7 > 2024-02-03");
  CHECK(week_of(opening(5, "01234", {0}), "freq=D agg=sum") == "5 > 2024-02-05");
  CHECK(week_of(opening(2, "012345", {0})) == "7 > 2024-01-14");
  CHECK(week_of(opening(5, "0", {0}), "freq=D") == "7 > 2024-01-30");
  CHECK(week_of(opening(5, "012345", {0}) + "2024-01-07 00:00:00,\n") == "7 > 2024-02-04");
}

TEST_CASE("rows that are missing at random seldom close a time") {
  std::mt19937 random(5);
  int closed = 0;
  for (int trial = 0; trial < 300; ++trial) {
    grid::Columns columns;
    const calendar::Stamp step = trial % 2 == 0 ? calendar::one_day : calendar::one_hour;
    const unsigned one_in = 2 + random() % 8;
    for (calendar::Stamp time = 0; time < (4 + trial % 5) * calendar::one_week; time += step) {
      if (time == 0 || random() % one_in == 0) columns.times.push_back(time);
    }
    const grid::TimedPanel panel = grid::make_panel(
        columns, {.frequency = calendar::Frequency{calendar::Frequency::Unit::fixed, step},
                  .aggregate = grid::Aggregate::count});
    closed += panel.series.at(0).timeline.is_evenly_spaced() ? 0 : 1;
  }
  CHECK(closed <= 9);
}

}  // namespace emmsp::test
