// Scenarios, totals, calendar periods and chances, checked against the plain command's rows and
// against sums worked out here.
#include <chrono>
#include <cmath>
#include <map>
#include <numeric>

#include "cli/fixtures.hpp"

using namespace emmsp::test;

namespace {

using Row = std::map<std::string, std::string>;
using Rows = std::vector<Row>;

/// Day 0 is 1 January 2023.
std::string date(int day) {
  using namespace std::chrono;
  const year_month_day civil{sys_days{2023y / 1 / 1} + days{day}};
  const auto two = [](unsigned n) { return (n < 10 ? "-0" : "-") + std::to_string(n); };
  return std::to_string(static_cast<int>(civil.year())) + two(unsigned{civil.month()}) +
         two(unsigned{civil.day()});
}

double cell(const Row& row, const std::string& column = "emmsp") {
  return std::stod(row.at(column));
}

Rows where(Rows rows, const std::string& column, const std::string& value) {
  std::erase_if(rows, [&](const Row& row) { return row.at(column) != value; });
  return rows;
}

Rows of(const Rows& rows, const std::string& id) { return where(rows, "unique_id", id); }

double sum(const Rows& rows, const std::string& column = "emmsp") {
  double total = 0;
  for (const Row& row : rows) total += cell(row, column);
  return total;
}

Approx exactly(double value) { return Approx(value).epsilon(1e-11); }

/// sales.csv has two shops and two items up to 17 May 2023, and prices to the end of July.
class Shops : public Workplace {
 public:
  static constexpr int days = 137;

  Shops() {
    std::mt19937 noise(2);
    std::string text = "shop,item,ds,y,price\n";
    for (const std::string id : {"n,tea", "n,rum", "s,tea", "s,rum"}) {
      for (int day = 0; day < 212; ++day) {
        const int price = 2 + static_cast<int>(noise() % 3);
        const int units = 100 - 15 * price + 5 * (day % 7) + static_cast<int>(noise() % 9);
        text += id + ',' + date(day) + ',' + (day < days ? std::to_string(units) : "") + ',' +
                std::to_string(price) + '\n';
        if (id == "n,tea") first_units.push_back(units), first_prices.push_back(price);
      }
    }
    write("sales.csv", text);
  }

  [[nodiscard]] Rows table(const std::string& script) const {
    const Lines all = lines(script), names = split(all.at(0), ',');
    Rows rows(all.size() - 1);
    for (std::size_t r = 0; r < rows.size(); ++r) {
      for (std::size_t c = 0; c < names.size(); ++c) rows[r][names[c]] = field(all[r + 1], c);
    }
    return rows;
  }

  [[nodiscard]] Rows forecast(const std::string& options) const { return table(command + options); }

  const std::string columns = " --id shop,item --value y ";
  const std::string command = "emmsp forecast sales.csv" + columns;
  std::vector<double> first_units, first_prices;
};

}  // namespace

TEST_CASE_METHOD(Shops, "totals add up over series and steps, and leave the series' rows alone") {
  const Rows steps = forecast("-H 14 --exog price --totals");
  CHECK(steps.size() == 9 * 14);
  CHECK(Rows(steps.begin(), steps.begin() + 4L * 14) ==
        forecast("-H 14 --exog price --point mean"));
  CHECK(sum(of(steps, "n/*")) == exactly(sum(of(steps, "n/tea")) + sum(of(steps, "n/rum"))));
  CHECK(sum(of(steps, "*/*")) == exactly(sum(of(steps, "*/tea")) + sum(of(steps, "*/rum"))));
  const Rows weeks = forecast("-H 14 --exog price --totals --summarize sum:7");
  CHECK(of(weeks, "*/*").size() == 2);
  CHECK(sum(of(weeks, "*/*")) == exactly(sum(of(steps, "*/*"))));
  const Rows peak = of(forecast("-H 14 --exog price --totals --summarize max"), "*/*");
  const Rows low = of(forecast("-H 14 --exog price --totals --summarize min"), "*/*");
  for (const Row& step : of(steps, "*/*")) {
    CHECK(cell(peak.at(0)) > 0.99 * cell(step));
    CHECK(cell(low.at(0)) < 1.01 * cell(step));
  }
  CHECK(has(run(command + "--totals --point median").err, "medians do not add up"));
  CHECK(lines(command + "--totals --split-id -H 1").back().starts_with("*,rum,2023-05-18,"));
  CHECK(lines("emmsp explain sales.csv --split-id" + columns).front() ==
        "shop,item,kind,name,value");
}

TEST_CASE_METHOD(Shops, "a total's interval is as wide as its series' errors go together") {
  const auto width_over_one = [&](double shared) {
    std::mt19937 bits(4);
    std::normal_distribution<double> draw;
    std::vector<double> common(200);
    for (double& value : common) value = draw(bits);
    std::string text = "unique_id,ds,y\n";
    for (int id = 0; id < 16; ++id) {
      for (int t = 0; t < 200; ++t)
        text += std::to_string(id) + ',' + date(t) + ',' +
                std::to_string(50 + shared * common[t] + (1 - shared) * draw(bits)) + '\n';
    }
    write("in.csv", text);
    const Rows rows = table("emmsp forecast in.csv -H 1 --totals");
    const double total = cell(rows.back(), "emmsp-hi-80") - cell(rows.back(), "emmsp-lo-80");
    return 16 * total / (sum(rows, "emmsp-hi-80") - sum(rows, "emmsp-lo-80") - total);
  };
  CHECK(width_over_one(0) == Approx(4).epsilon(0.3));
  CHECK(width_over_one(1) == Approx(16).epsilon(0.05));
}

TEST_CASE_METHOD(Shops, "totals share the file's times, and count no total twice") {
  write("more.awk", R"(BEGIN { FS = OFS = "," }
      NR == 1 { print; next }
      $4 == "" || ($1 $2 == "ntea" && $3 > "2023-05-15") || ($1 $2 == "srum" && $3 > "2023-02") { next }
      { print; total[$3] += $4 }
      END { for (day in total) print "Grand Total", "", day, total[day], 1 })");
  const Rows rows = table(
      "awk -f more.awk sales.csv | sed 's/Total,,/Total,All,/' | emmsp forecast - -H 3 --totals" +
      columns);
  CHECK(rows.size() == 9 * 3);
  CHECK(where(rows, "ds", "2023-05-18").size() == 9);
  CHECK(sum(of(rows, "s/rum")) == 0);
  CHECK(sum(of(rows, "n/tea")) > 100);
  CHECK(sum(of(rows, "*/*")) == exactly(sum(of(rows, "n/*")) + sum(of(rows, "s/tea"))));
  expect_refusal(
      "(cat ramp.csv; echo 2023-03-01,5) | sed '1s/^/unique_id,/; 2,$s/^/a,/' >mixed.csv; "
      "for m in 1 2 3 4; do echo b,2023-0$m-01,7; done >>mixed.csv; emmsp forecast mixed.csv "
      "--totals",
      1, "--totals needs one frequency");
}

TEST_CASE_METHOD(Shops, "parts add up to every row, and a total's are its series'") {
  for (const std::string summary : {"", " --summarize sum", " --summarize sum:month"}) {
    const Rows rows = forecast("-H 14 --exog price --parts --totals" + summary);
    for (const Row& row : rows) {
      CHECK(cell(row) == exactly(cell(row, "part-base") + cell(row, "part-calendar") +
                                 cell(row, "part-holidays") + cell(row, "part-price")));
    }
    CHECK(sum(of(rows, "n/*"), "part-price") ==
          Approx(sum(of(rows, "n/tea"), "part-price") + sum(of(rows, "n/rum"), "part-price")));
  }
  // A unit of price costs 15, and its mean is 3.
  const Rows steps = of(forecast("-H 14 --exog price --parts"), "n/tea");
  for (std::size_t h = 0; h < steps.size(); ++h)
    CHECK(cell(steps[h], "part-price") == Approx(15 * (3 - first_prices[days + h])).margin(6));
}

TEST_CASE_METHOD(Shops, "a scenario is the command again with those coming values") {
  const std::string options = "-H 5 --exog price --pool none ";
  write("one.csv", "shop,item,ds,price\nn,tea,2023-05-19,9\n");
  write("teas.csv", "item,price\ntea,3\n");
  const Rows all = forecast(
      options +
      "--scenario 'cut:price*0.5,price+1' --scenario one:one.csv --scenario flat:teas.csv");
  const auto check = [&](const std::string& name, const std::string& change) {
    Rows rows = where(all, "scenario", name);
    for (Row& row : rows) row.erase("scenario");
    CHECK(rows == table("awk -F, -v OFS=, 'NR > 1 && $4 == \"\" { " + change +
                        " } 1' sales.csv | emmsp forecast -" + columns + options));
  };
  check("base", "");
  check("cut", "$5 = $5 / 2 + 1");
  check("one", R"(if ($1 $2 $3 == "ntea2023-05-19") $5 = 9)");
  check("flat", R"(if ($2 == "tea") $5 = 3)");
  expect_refusal(command + options + "--scenario a:cost=3", 2, "'cost', which is no factor");
  expect_refusal(command + options + "--scenario a:price=high", 2, "holds numbers");
  expect_refusal(command + options + "--scenario price=3", 2, "a name with changes");
  write("late.csv", "ds,price\n2024-05-19,9\n");
  expect_refusal(command + options + "--scenario a:late.csv", 1, "late.csv: no row has");
  expect_refusal(command + options + "--scenario a:absent.csv", 1, "absent.csv");
  expect_refusal("emmsp batch sales.csv --out o --backtest --scenario a:price=3", 2,
                 "no meaning for backtest");
}

TEST_CASE_METHOD(Shops, "each scenario with a far value is named in a note") {
  const std::string notes =
      run(command +
          "-H 2 --exog price --scenario a:price=9 --scenario b:price=3 --scenario c:price=9")
          .err;
  CHECK(has(notes, "in the scenario 'a', the factor 'price' lies far outside"));
  CHECK(has(notes, "in the scenario 'c', the factor 'price' lies far outside"));
  CHECK_FALSE(has(notes, "'b'"));
}

TEST_CASE_METHOD(Shops,
                 "a calendar period has what has happened in it, and the forecast of the rest") {
  const Rows days_ahead = of(forecast("--until 2023-06 --point mean"), "n/tea");
  REQUIRE(days_ahead.size() == 14 + 30);
  const auto known = [&](int from, int to) {
    return std::accumulate(&first_units[from], &first_units[to], 0.0);
  };
  const Rows months =
      of(forecast("--until 2023-06 --since 2023-04-20 --summarize sum:month"), "n/tea");
  REQUIRE(months.size() == 3);
  CHECK(months[0].at("ds") == "2023-04-01");
  for (const char* column : {"emmsp", "emmsp-lo-95", "to-date"})
    CHECK(cell(months[0], column) == known(90, 120));
  CHECK(cell(months[1], "to-date") == known(120, days));
  CHECK(cell(months[1]) + cell(months[2]) == exactly(known(120, days) + sum(days_ahead)));
  CHECK(cell(months[1], "emmsp-lo-95") > cell(months[1], "to-date"));

  const Rows quarter = of(forecast("--summarize sum:quarter --year-start Mar"), "n/tea");
  REQUIRE(quarter.size() == 1);
  CHECK(quarter[0].at("ds") == "2023-03-01");
  CHECK(cell(quarter[0], "to-date") == known(59, days));
  CHECK(forecast("--summarize sum:QS-MAR").at(0) == quarter[0]);
  CHECK(forecast("--summarize max:W-FRI").at(0).at("ds") == "2023-05-13");
  // In monthly sums, May is a step that is only partly over.
  const Row may = forecast("--freq M --agg sum --summarize sum:month").at(0);
  CHECK(cell(may, "to-date") == known(120, days));
  CHECK(cell(may) == Approx(cell(months[1])).epsilon(0.08));
  CHECK(has(run(command + "-H 20 --summarize sum:month").err, "covers only a part"));
  expect_refusal(command + "--until 2023-06 -H 3", 2, "give only one");
  expect_refusal("emmsp forecast ramp.csv --until 2023-02", 1, "nothing is left to forecast");
  expect_refusal("emmsp forecast wave.csv --summarize sum:month", 1, "needs timestamps");
}

TEST_CASE_METHOD(Shops, "a year of independent days is not much less sure than chance makes it") {
  // Skewed days lie above their median on average, which must not pass for a shared error.
  const bool is_skewed = GENERATE(false, true);
  constexpr int count = 10;
  std::mt19937 bits(6);
  std::normal_distribution<double> draw;
  std::string text = "unique_id,ds,y\n";
  for (int id = 0; id < count; ++id) {
    for (int day = -730; day < 165; ++day) {
      const double value = is_skewed ? 20 * std::exp(0.7 * draw(bits)) : 100 + 20 * draw(bits);
      text += std::to_string(id) + ',' + date(day) + ',' + std::to_string(value) + '\n';
    }
  }
  write("days.csv", text);
  const Rows years = table("emmsp forecast days.csv --summarize sum:year");
  const double variance = is_skewed ? 400 * std::exp(0.49) * std::expm1(0.49) : 400;
  const double by_chance = 2 * 1.28 * std::sqrt(200 * variance);
  CHECK((sum(years, "emmsp-hi-80") - sum(years, "emmsp-lo-80")) / count / by_chance ==
        Approx(1.6).margin(0.6));
}

TEST_CASE_METHOD(Shops, "a month is as uncertain as a run of the same days") {
  // Errors that are independent, that fade, and that stay. February has the run's 28 days.
  std::vector<double> widths;
  for (const double carried : {0.0, 0.7, 0.99}) {
    std::mt19937 bits(7);
    std::normal_distribution<double> draw;
    std::string text = "ds,y\n";
    double error = 0;
    for (int day = -400; day < 31; ++day)
      text += date(day) + ',' + std::to_string(100 + (error = carried * error + draw(bits))) + '\n';
    write("days.csv", text);
    const auto width = [&](const std::string& summary) {
      const Row row = table("emmsp forecast days.csv -H 28 --summarize " + summary).at(0);
      return cell(row, "emmsp-hi-80") - cell(row, "emmsp-lo-80");
    };
    widths.push_back(width("sum:month"));
    CHECK(widths.back() == Approx(width("sum:28")).epsilon(0.1));
    CHECK(width("max:month") == Approx(width("max:28")).epsilon(0.2));
  }
  CHECK(widths[1] > 1.5 * widths[0]);
  CHECK(widths[2] > 1.5 * widths[1]);
}

TEST_CASE_METHOD(Shops, "a price that all series share does not widen their total") {
  std::mt19937 bits(8);
  std::normal_distribution<double> draw;
  std::vector<unsigned> prices(201);
  for (unsigned& price : prices) price = 2 + bits() % 3;
  std::string text = "unique_id,ds,y,price\n";
  for (int id = 0; id < 16; ++id) {
    for (int t = 0; t <= 200; ++t) {
      const double units = 100 - 10.0 * prices[t] + 2 * draw(bits);
      text += std::to_string(id) + ',' + date(t) + ',' + (t < 200 ? std::to_string(units) : "") +
              ',' + std::to_string(prices[t]) + '\n';
    }
  }
  write("in.csv", text);
  const Row total = table("emmsp forecast in.csv -H 1 --exog price --totals").back();
  const double of_noise = 2 * 1.28 * 2 * std::sqrt(16.0);
  CHECK((cell(total, "emmsp-hi-80") - cell(total, "emmsp-lo-80")) / of_noise ==
        Approx(1.3).margin(0.4));
}

TEST_CASE_METHOD(Shops, "each step is multiplied before any sum") {
  const Rows units = of(forecast("-H 7 --exog price --point mean"), "n/tea");
  double revenue = 0;
  for (std::size_t h = 0; h < units.size(); ++h) revenue += cell(units[h]) * first_prices[days + h];
  CHECK(cell(forecast("-H 7 --exog price --multiply price --summarize sum").at(0)) ==
        exactly(revenue));
  CHECK(cell(forecast("-H 7 --exog price --multiply price --since 2023-05-17").at(0)) ==
        first_units[days - 1] * first_prices[days - 1]);
  expect_refusal(command + "--multiply price", 2, "name it in --exog");
}

TEST_CASE_METHOD(Shops,
                 "a chance agrees with the row's bounds, and a budget is summed as the rows are") {
  for (const std::string options :
       {"-H 7 ", "-H 7 --summarize sum ", "--summarize sum:month --totals "}) {
    const Row row = forecast(options).back();
    const Row chances =
        forecast(options + "--above " + row.at("emmsp-hi-80") + " --below " + row.at("emmsp-lo-95"))
            .back();
    CHECK(cell(chances, "p-above") == Approx(0.1));
    CHECK(cell(chances, "p-below") == Approx(0.025));
  }
  const std::string options = "--summarize sum:quarter --totals --above ";
  const Rows plain = forecast(options + "0");
  std::string budget = "shop,month,budget\n";
  for (const char* month : {",2023-04,", ",2023-05,", ",2023-06,"}) {
    for (const std::string shop : {"n", "s"})
      budget += shop + month +
                std::to_string(cell(of(plain, shop + "/*").at(0), "emmsp-hi-80") / 3) + '\n';
    budget += "Total" + std::string(month) +
              std::to_string(cell(of(plain, "*/*").at(0), "emmsp-lo-80") / 3) + '\n';
  }
  write("budget.csv", budget);
  const Rows rows = forecast(options + "budget.csv");
  CHECK(cell(of(rows, "s/*").at(0), "p-above") == Approx(0.1).epsilon(1e-4));
  CHECK(cell(of(rows, "*/*").at(0), "p-above") == Approx(0.9).epsilon(1e-4));
  CHECK(of(rows, "s/tea").at(0).at("p-above").empty());
  CHECK(has(run(command + "--summarize sum:quarter --above budget.csv").err,
            "each is for a total of several series; add --totals"));
  REQUIRE(run("sed -i /Total/d budget.csv").status == 0);
  const double both =
      cell(of(plain, "n/*").at(0), "emmsp-hi-80") + cell(of(plain, "s/*").at(0), "emmsp-hi-80");
  CHECK(cell(of(forecast(options + "budget.csv"), "*/*").at(0), "p-above") ==
        Approx(cell(of(forecast(options + std::to_string(both)), "*/*").at(0), "p-above"))
            .epsilon(1e-4));
}

TEST_CASE_METHOD(Shops, "a backtest scores each level, and only the steps after a gap") {
  const std::string backtest =
      "emmsp backtest sales.csv" + columns + "-H 7 --origins 3 --scores wape,bias,crps ";
  const Rows plain = table(backtest + "--point mean --predictions plain.csv");
  const Rows scores = table(backtest + "--totals --predictions totals.csv");
  REQUIRE(scores.size() == 10 * 4);
  for (std::size_t r = 0; r < 16; ++r) {
    for (const char* score :
         {"origins", "mae", "rmse", "smape", "mase", "cover-80", "wape", "bias", "crps"})
      CHECK(cell(scores[r], score) == Approx(cell(plain[r], score)));
  }
  const auto mae = [](const Rows& rows) {
    double errors = 0;
    for (const Row& row : rows) errors += std::abs(cell(row, "y") - cell(row));
    return errors / static_cast<double>(rows.size());
  };
  const Rows total = of(table("cat totals.csv"), "*/*");
  CHECK(sum(total, "y") == sum(table("cat plain.csv"), "y"));
  CHECK(cell(of(scores, "*/*").at(0), "mae") == Approx(mae(total)));
  // The last origin's rows are those of a forecast that knows nothing after it.
  Row last = total.back(),
      cut = of(forecast("-H 7 --totals --cutoff " + last.at("cutoff")), "*/*").back();
  for (const char* column : {"emmsp", "emmsp-hi-80"})
    CHECK(cell(last, column) == Approx(cell(cut, column)));

  const Rows late = of(table("awk 'NR == 1 || (NR - 2) % 7 >= 2' plain.csv"), "n/tea");
  CHECK(cell(table(backtest + "--point mean --gap 2d").at(0), "mae") == Approx(mae(late)));
  expect_refusal(backtest + "--gap 7", 2, "--gap leaves none");
}

TEST_CASE_METHOD(Shops, "a backtest keeps the sums of many origins in a temporary file") {
  write("long.awk", R"(BEGIN { print "id,ds,y"
      for (s = 1; s <= 2; s++) for (t = 1; t <= 1400; t++) print "s" s "," t "," s * t })");
  const std::string options =
      " long.csv --totals --model naive --baselines none --level none -H 150 --stride 1 --origins ";
  REQUIRE(run("awk -f long.awk >long.csv").status == 0);
  // From any origin, the naive model misses step h of the total by 3h.
  const Row total = of(table("emmsp backtest" + options + "1100"), "*").at(0);
  CHECK(cell(total, "origins") == 1100);
  CHECK(cell(total, "mae") == exactly(3 * 151.0 / 2));
  const auto without_room = run("TMPDIR=absent emmsp backtest" + options + "1100");
  CHECK(without_room.status != 0);
  CHECK(has(without_room.err, "the sums of the totals in the folder that TMPDIR names"));
  expect_refusal("emmsp batch --backtest --out o" + options + "1100", 2, "give fewer --origins");
}

TEST_CASE_METHOD(Shops, "a batch's plan has the command's bytes in any shards") {
  for (const std::string options :
       {"--exog price --totals --split-id --summarize sum:month --until 2023-06 --parts --scenario "
        "'cut:price*0.8' --above 5000",
        "--totals --summarize max:7 -H 14"}) {
    const std::string expected = run(command + options).out,
                      batch = "emmsp batch sales.csv --out o" + columns + options;
    REQUIRE(run("rm -rf o; for i in 2 0 1; do " + batch + " --shard $i/3 || exit; done").status ==
            0);
    CHECK(read("o/forecasts.csv") == expected);
    REQUIRE(
        run("rm o/forecasts.csv o/journal/shard-1*; " + batch + " --resume --threads 2").status ==
        0);
    CHECK(read("o/forecasts.csv") == expected);
  }
  const std::string options = "sales.csv" + columns + "--totals -H 7 --origins 2";
  REQUIRE(run("for i in 1 0; do emmsp batch --backtest --out b --shard $i/2 " + options +
              " || exit; done")
              .status == 0);
  CHECK(read("b/scores.csv") == run("emmsp backtest " + options).out);
  // Totals run over all of a batch's files.
  REQUIRE(run("mkdir in; grep -v ^s, sales.csv >in/n.csv; grep -v ^n, sales.csv >in/s.csv; "
              "emmsp batch in --out f --totals --pool none" +
              columns)
              .status == 0);
  CHECK(read("f/forecasts.csv") == run(command + "--totals --pool none").out);
}
