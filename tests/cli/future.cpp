// --future must give the forecast that the same values give as rows at the end of the input.
#include <chrono>
#include <functional>
#include <iomanip>

#include "cli/fixtures.hpp"

namespace emmsp::test {
namespace {

constexpr int past = 200;
constexpr int horizon = 3;

int heat(int shop, int t) { return (t * t * 7 + shop * 5 * t) % 23; }

/// Hour t of 2024, at most 743.
std::string hour(int t) {
  std::ostringstream text;
  text << std::setfill('0') << "2024-01-" << std::setw(2) << 1 + t / 24 << ' ' << std::setw(2)
       << t % 24 << ":00";
  return text.str();
}

using RowText = std::function<std::string(int t)>;

std::string rows(int first, int end, const RowText& row) {
  std::string text;
  for (int t = first; t < end; ++t) text += row(t) + '\n';
  return text;
}

std::string coming(const RowText& row) { return rows(past, past + horizon, row); }

/// A row's end: its sales, which are empty in the future, and its heat.
std::string sales_and_heat(int shop, int t) {
  return (t < past ? std::to_string(100 + 3 * heat(shop, t) + t % 5) : "") + ',' +
         std::to_string(heat(shop, t));
}

/// Writes past.csv, and whole.csv, which has the coming rows too.
class Shops : public Workplace {
 public:
  Shops(const std::string& header, const RowText& row, std::string flags = "")
      : flags_(" -H 3 --model classic --window 6 " + std::move(flags)) {
    write("past.csv", header + rows(0, past, row));
    write("whole.csv", header + rows(0, past + horizon, row));
    expected_ = lines("emmsp forecast whole.csv --exog heat" + flags_);
  }

  [[nodiscard]] bool agrees(const std::string& future, const std::string& flags = "") const {
    return lines(command(future, flags)) == expected_;
  }

  [[nodiscard]] std::string command(const std::string& future,
                                    const std::string& flags = "") const {
    write("next.csv", future);
    return "emmsp forecast past.csv --future next.csv" + flags_ + ' ' + flags;
  }

 private:
  std::string flags_;
  Lines expected_;
};

std::string one_shop(int t) { return hour(t) + ',' + sales_and_heat(0, t); }
std::string heat_text(int t) { return std::to_string(heat(0, t)); }
std::string heat_row(int t) { return hour(t) + ',' + heat_text(t); }

}  // namespace

TEST_CASE("the flag --future is read as people save it") {
  const Shops shop("time,sales,heat\n", one_shop);
  CHECK(shop.agrees("time,heat\n" + coming(heat_row)));
  CHECK_FALSE(shop.agrees("time,heat\n" + coming([](int t) { return hour(t) + ",50"; })));
  CHECK(shop.agrees(coming(heat_row), "--exog 3"));
  CHECK(shop.agrees("time,sales,heat\n" + coming(one_shop)));
  // Newest first, past the horizon, and with history that must not replace the input's.
  CHECK(shop.agrees("time,heat\n" + hour(3) + ",999\n" +
                    rows(-past - 40, -past + 1, [](int t) { return heat_row(-t); })));
  CHECK(
      shop.agrees("\xef\xbb\xbfWeather service\r\n\r\nDatum;Sky;Wind;HEAT\r\n" + coming([](int t) {
                    return "09.01.2024" + hour(t).substr(10) + ";grey;1,5;" + heat_text(t) + ",0\r";
                  })));
  CHECK(shop.agrees("time,heat\n" + coming([](int t) {  // Finer rows are averaged.
                      return hour(t) + ',' + std::to_string(heat(0, t) - 1) + '\n' +
                             hour(t).substr(0, 14) + "30," + std::to_string(heat(0, t) + 1);
                    })));
  CHECK(shop.agrees("time,heat\n" + coming([](int t) {
                      return hour(t - 1).substr(0, 14) + "59:58," + heat_text(t);
                    })));
}

TEST_CASE("the flag --future wins over the input's own coming rows, and may be one row") {
  const Shops shop("time,sales,heat\n", one_shop);
  shop.write("next.csv", "time,heat\n" + hour(past + 1) + ",50\n");
  const std::string flags = " --model classic --window 6 --exog heat";
  CHECK(shop.lines("emmsp forecast whole.csv -H 3h --future - <next.csv" + flags) ==
        shop.lines("sed '203s/[0-9]*$/50/' whole.csv | emmsp forecast - -H 3" + flags));
}

TEST_CASE("the flag --future matches instants across offsets, and takes TRUE and FALSE") {
  const Shops shop("time,sales,heat\n", [](int t) {
    return hour(t) + "+02:00," + (t < past ? std::to_string(9 * (heat(0, t) % 2) + t % 5) : "") +
           ',' + std::to_string(heat(0, t) % 2);
  });
  CHECK(shop.agrees("time,heat\n" + coming([](int t) {
                      return hour(t - 2) + (heat(0, t) % 2 == 1 ? "Z,TRUE" : "Z,FALSE");
                    })));
}

TEST_CASE("the flag --future follows months, business days and rows without times") {
  const auto month = [](int t) {
    return std::to_string(2000 + t / 12) + (t % 12 < 9 ? "-0" : "-") + std::to_string(t % 12 + 1);
  };
  const Shops monthly("ds,y,heat\n",
                      [&](int t) { return month(t) + "-15," + sales_and_heat(0, t); });
  CHECK(monthly.agrees("ds,heat\n" + coming([&](int t) { return month(t) + ',' + heat_text(t); })));

  const auto day = [](int number) {  // From a Thursday.
    const std::chrono::year_month_day date{std::chrono::sys_days{std::chrono::days{number}}};
    return std::to_string(int{date.year()}) + '/' + std::to_string(unsigned{date.month()}) + '/' +
           std::to_string(unsigned{date.day()});
  };
  const auto workday = [&](int t) { return day(t + 2 * ((t + 3) / 5)); };
  const Shops office("ds,y,heat\n", [&](int t) { return workday(t) + ',' + sales_and_heat(0, t); });
  CHECK(office.agrees("ds,heat\n" + day(282) + ",99\n" + day(283) + ",99\n" +
                      coming([&](int t) { return workday(t) + ',' + heat_text(t); })));

  const Shops bare("y,heat\n", [](int t) { return sales_and_heat(0, t); });
  CHECK(bare.agrees("heat\n" + coming(heat_text)));
  bare.expect_refusal(bare.command("ds,heat\n" + coming(heat_row)), 1, "the series has none");
}

TEST_CASE("the flag --future finds series by all of their id, by a part, or serves them all") {
  const auto for_shops = [](const std::function<std::string(const std::string&, int)>& row) {
    return row("a/b", 0) + '\n' + row("c", 1);
  };
  const auto items = [&](int weathers) {
    return [=](int t) {
      return for_shops([=](const std::string& name, int shop) {
        const std::string rest = hour(t) + ',' + sales_and_heat(shop % weathers, t);
        return name + ",1," + rest + '\n' + name + ",2," + rest;
      });
    };
  };
  const std::string header = "shop,item,time,y,heat\n";
  const Shops shops(header, items(2), "--id shop,item");
  CHECK(shops.agrees(header + coming(items(2))));
  const std::string by_shop = coming([&](int t) {
    return for_shops([=](const std::string& name, int shop) {
      return hour(t) + ',' + name + ',' + std::to_string(heat(shop, t));
    });
  });
  CHECK(shops.agrees("time,Shop,heat\n" + by_shop));
  shops.expect_refusal(shops.command("time,town,heat\n" + by_shop), 1,
                       "next.csv: line 3: the time is that of line 2 too");

  const Finished half = shops.run(
      shops.command("shop,time,heat\n" + coming([](int t) { return "a/b," + heat_row(t); })));
  CHECK(half.status == 3);
  CHECK(has(half.err, "series 'c/2': next.csv: no row has this series' id"));

  CHECK(Shops(header, items(1), "--id shop,item").agrees("time,heat\n" + coming(heat_row)));
}

TEST_CASE("what --future lacks is named") {
  const Shops shop("time,sales,heat\n", one_shop);
  shop.write("next.csv", "time,heat\n" + heat_row(past + 1) + '\n');
  shop.expect_refusal("emmsp forecast past.csv --future next.csv", 1,
                      "next.csv: 'heat' has no value for 2024-01-09 08:00:00, 2024-01-09 10:00:00 "
                      "to 2024-01-10 07:00:00; add the rows");
  shop.expect_refusal("emmsp forecast past.csv --exog heat", 1, "give them in --future");
  // A backtest stays within the history, and only takes its factors' names from the file.
  CHECK(shop.lines("emmsp backtest past.csv --origins 2 --future next.csv") ==
        shop.lines("emmsp backtest past.csv --origins 2 --exog heat"));
  const std::string wind = "time,wind\n" + coming(heat_row);
  shop.expect_refusal(shop.command(wind), 1, "none of the columns of --future (wind)");
  shop.expect_refusal(shop.command(wind, "--exog heat"), 1, "next.csv: there is no column 'heat'");
  shop.expect_refusal(shop.command("heat\n1\n2\n3\n"), 1, "no column holds timestamps");
  shop.expect_refusal(shop.command("time,heat\n" + coming(heat_row) + hour(past + 3) + ",warm\n"),
                      1, "next.csv: line 5: ");
}

TEST_CASE("of several columns of dates in --future, the input's names the time") {
  const Shops shop("time,sales,heat\n", one_shop);
  const std::string issued = coming([](int t) { return hour(t - 1) + ',' + heat_row(t); });
  CHECK(shop.agrees("issued,time,heat\n" + issued));
  CHECK(shop.agrees("date,Time,heat\n" + issued));
  CHECK(shop.agrees("issued,time,heat\n" + coming([](int t) {
                      constexpr int new_year = 1'704'067'200;
                      return std::to_string(new_year + 3600 * (t - 1)) + ',' +
                             std::to_string(new_year + 3600 * t) + ',' + heat_text(t);
                    })));
  shop.expect_refusal(shop.command("issued,valid,heat\n" + issued), 1,
                      "several columns hold dates");
}

TEST_CASE("a factor that has another name in --future is not left out") {
  const Shops shop("time,y,heat,temperature\n", [](int t) { return one_shop(t) + ",5"; });
  const std::string future = "time,heat,temp\n" + coming([](int t) { return heat_row(t) + ",5"; });
  shop.expect_refusal(shop.command(future), 1, "--future has 'temp'");
  CHECK(shop.agrees(future, "--exog heat"));
  const auto with_cell = [&](const std::string& cell) {
    const Finished finished = shop.run(shop.command(
        "time,heat\n" + coming([&](int t) { return hour(t) + ',' + cell; }), "--exog heat"));
    return finished.out + finished.err;
  };
  CHECK(with_cell("-999") == with_cell(""));
}

TEST_CASE("the flag --future follows half months and numbered weeks") {
  const auto half = [](int t) {
    return std::to_string(2000 + t / 24) + '-' + std::to_string(t / 2 % 12 + 1) +
           (t % 2 == 0 ? "-1" : "-15");
  };
  const Shops halves("ds,y,heat\n", [&](int t) { return half(t) + ',' + sales_and_heat(0, t); });
  CHECK(halves.agrees("ds,heat\n" + coming([&](int t) { return half(t) + ',' + heat_text(t); })));
  CHECK(halves.lines("emmsp forecast past.csv -H 3M --model naive").size() == 7);

  // The coming weeks are 202002 to 202004, which could be months. No year from 2016 on has 53.
  const auto week = [](int t) {
    return std::to_string(201601 + (t + 9) / 52 * 100 + (t + 9) % 52);
  };
  const Shops weeks("ds,y,heat\n", [&](int t) { return week(t) + ',' + sales_and_heat(0, t); });
  CHECK(weeks.agrees("ds,heat\n" + coming([&](int t) { return week(t) + ',' + heat_text(t); })));
}

TEST_CASE("no output replaces the file of --future or --holidays") {
  const Workplace place;
  const std::string text = "ds,x\n2023-03-01,1\n";
  place.write("side.csv", text);
  place.expect_refusal("emmsp forecast ramp.csv --future side.csv -o ./side.csv", 2,
                       "--future and -o are both");
  place.expect_refusal("emmsp backtest ramp.csv --holidays side.csv --predictions side.csv", 2,
                       "--holidays and --predictions are both");
  place.expect_refusal("emmsp forecast - --future - <ramp.csv", 2, "both standard input");
  CHECK(place.read("side.csv") == text);
}

TEST_CASE("the flag --holidays tells a mistyped code from a missing file") {
  const Workplace place;
  place.expect_refusal("emmsp forecast ramp.csv --holidays us,UK", 2, "Did you mean GB?");
  place.expect_refusal("emmsp forecast ramp.csv --holidays days.csv", 1, "days.csv");
  place.write("days", "2023-02-14,Valentine\n2023-02-30,Never\n");
  place.expect_refusal("emmsp forecast --holidays US --holidays days ramp.csv", 1,
                       "days: line 2: '2023-02-30' is not a valid day");
}

}  // namespace emmsp::test
