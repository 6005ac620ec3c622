// What the reports say, checked against the commands' own rows and against sums worked out here.
#include <cmath>
#include <functional>
#include <regex>

#include "cli/fixtures.hpp"

using namespace emmsp::test;

namespace {

class Reader : public Workplace {
 public:
  /// Runs a command with a report, and keeps the page's text, with a bar for each run of tags.
  void open(const std::string& command) {
    const Finished finished = run(command + " --report r.html");
    INFO(command << "\n" << finished.err);
    REQUIRE((finished.status == 0 || finished.status == 3));
    const std::string html = read("r.html");
    text.clear();
    for (std::size_t at = html.find("<main>"), end = html.find("</main>"); at < end; ++at) {
      if (html[at] == '<') {
        at = html.find('>', at);
        if (!text.ends_with('|')) text += '|';
      } else if (html[at] != '\n' || (!text.ends_with('|') && html[at + 1] != '<')) {
        text += html[at];
      }
    }
  }

  /// The number that follows the first `words`.
  [[nodiscard]] double after(const std::string& words) const {
    INFO(words << " in " << text.substr(0, 900));
    REQUIRE(has(text, words));
    std::string rest = text.substr(text.find(words) + words.size(), 20);
    std::erase(rest, ',');
    return std::stod(rest);
  }

  [[nodiscard]] std::string section(const std::string& from, const std::string& to) const {
    const std::size_t start = text.find(from);
    return start == std::string::npos ? "" : text.substr(start, text.find(to, start) - start);
  }

  /// Adds a daily series to days.csv, from day `first` of 2022 (0 is Saturday 1 January) to before
  /// `end`.
  void add_series(const std::string& id, int first, int end,
                  const std::function<double(int)>& value) {
    if (dates_.empty())
      dates_ = lines("seq 0 729 | sed 's/.*/2022-01-01 + & days/' | date -uf - +%F");
    for (int day = first; day < end; ++day) {
      rows_ += id + "," + dates_[day] + "," + std::to_string(value(day)) + "\n";
    }
    write("days.csv", rows_);
  }

  /// Of the points in a command's rows.
  [[nodiscard]] double sum_of(const std::string& command) const {
    double sum = 0;
    for (const std::string& row : lines(command + " | grep -v ^unique_id")) sum += number(row, 2);
    return sum;
  }

  /// Evenly from -1 to 1.
  double noise() { return static_cast<double>(random_() % 2001) / 1000 - 1; }

  std::string text;

 private:
  Lines dates_;
  std::string rows_ = "unique_id,ds,y\n";
  std::mt19937 random_{7};
};

Approx rounded(double value) { return Approx(value).epsilon(0.006); }

}  // namespace

TEST_CASE_METHOD(Reader,
                 "a report opens with the forecast, its range and a real backtest's misses") {
  open("emmsp forecast wave.csv --title Waves --unit cm --level 90,50");
  CHECK(text.starts_with("|Waves|Forecast in cm · wave.csv"));
  const std::string mean = lines("emmsp forecast wave.csv --level 90 --summarize mean").at(1);
  CHECK(after("From point 601 to point 612, the values are forecast to average ") ==
        rounded(sum_of("emmsp forecast wave.csv") / 12));
  CHECK(after(" cm (90% range ") == rounded(number(mean, 3)));

  const std::string score =
      lines("emmsp backtest wave.csv --level 90 --origins 20 --scores wape").at(1);
  CHECK(after("In 20 tests on the recent past, such a forecast missed each value by ") ==
        rounded(number(score, 3)));
  CHECK(after("The 90% range held ") == Approx(number(score, 7)).margin(0.5));
  const std::string repeating =
      lines("emmsp backtest wave.csv --model seasonal-naive --origins 20").at(1);
  CHECK(after("repeating the last 12 points would have missed by ") ==
        rounded(number(repeating, 3)));

  open("emmsp forecast wave.csv --summarize sum:6");
  CHECK(after("forecast to add up to ") ==
        rounded(sum_of("emmsp forecast wave.csv --summarize sum:6")));
  CHECK(after("|point 607|") ==
        rounded(number(lines("emmsp forecast wave.csv --summarize sum:6").at(2), 2)));
}

TEST_CASE_METHOD(Reader,
                 "a report compares with the stretch before, and owns up to a short history") {
  // The last week is 22 to 28, and the two tests miss by 1 to 7.
  open("emmsp forecast ramp.csv --model naive -H 7");
  CHECK(
      has(text,
          "From Wed 1 Mar 2023 to Tue 7 Mar 2023, the daily values are forecast to average 28 ("));
  CHECK(has(text,
            "12% more than a week earlier. In 2 tests on the recent past, such a forecast missed "
            "each daily value by 4 (19%)"));
  open("emmsp forecast ramp.csv --model naive -H 15");
  CHECK(has(text, "too short to show how far such forecasts miss"));
  open("emmsp forecast ramp.csv --model naive -H 1");
  CHECK(has(text, "The forecast for Wed 1 Mar 2023 is 28 ("));
}

TEST_CASE_METHOD(Reader, "with a cutoff a report draws what happened, also from a pipe") {
  const std::string forecast = "emmsp forecast - --model naive --cutoff 2023-02-21 -H ";
  open("cat ramp.csv | " + forecast + "4");
  CHECK(has(text, "forecast to average 21 ("));
  CHECK(after("The actual average was ") == 23.5);
  CHECK(has(text, "2023-02-25\nActual: 25\nForecast: 21"));
  open("cat ramp.csv | " + forecast + "14");
  CHECK(after("that are known were missed by ") == 4);
  open("sed s/,27/,shut/ ramp.csv | " + forecast + "4");
  CHECK(has(text, "leaves out what came after the cutoff"));
  CHECK_FALSE(has(text, "Actual"));
  open("emmsp forecast ramp.csv");
  CHECK_FALSE(has(text, "Actual"));
}

TEST_CASE_METHOD(Reader, "a report gives the members' weights and the factors' effects") {
  std::string rows = "y,price,sale\n";
  for (int t = 0; t < 207; ++t) {
    const double price = 10 + 3 * noise();
    const int sale = t % 29 == 28 ? 1 : 0;
    rows += (t < 200 ? std::to_string(200 - 5 * price + 60 * sale + noise()) : "") + "," +
            std::to_string(price) + "," + std::to_string(sale) + "\n";
  }
  write("priced.csv", rows);
  const std::string options = " priced.csv --value y --exog price,sale -H 7";
  open("emmsp forecast" + options);
  for (const std::string& row : lines("emmsp explain" + options + " | grep ,member,")) {
    if (number(row, 3) > 0.01)
      CHECK(after("(" + field(row, 2) + ")\n") == std::round(100 * number(row, 3)));
  }
  CHECK(after("A rise of 2 in price|Throughout|−") == Approx(10).margin(1));
  CHECK(has(text, "response to price"));
  CHECK(has(text, "The factor price"));
  CHECK(std::regex_search(section("Recent history", "as a table"),
                          std::regex("Point: 203\n[^|]*\nsale\\|")));
}

TEST_CASE_METHOD(Reader, "holidays, recurring dates and a shift are marked where they fall") {
  // Day 184 is 4 July 2022 and day 549 that of 2023. The rows end on 27 June 2023.
  add_series("y", 0, 543, [&](int day) { return 100 + noise() + (day == 184 ? 40 : 0); });
  REQUIRE(run("awk -F, -v OFS=, '$2 ~ /-01$/ { $3 += 50 } 1' days.csv > pay.csv").status == 0);
  open("emmsp forecast pay.csv -H 10 --holidays US --unit kg");
  const auto is_marked = [&](const std::string& day, const std::string& name) {
    return std::regex_search(section("Recent history", "as a table"),
                             std::regex("\\|" + day + "\n[^|]*\n" + name + "[\n|]"));
  };
  CHECK(is_marked("2023-07-04", "Independence Day"));
  CHECK_FALSE(is_marked("2023-07-03", "Independence Day"));
  CHECK(is_marked("2023-06-01", "Day 1 of each month"));
  CHECK(is_marked("2023-07-01", "Day 1 of each month"));
  CHECK_FALSE(is_marked("2023-07-02", "Day 1 of each month"));
  CHECK(after("|Day 1 of each month|Sat 1 Jul 2023|+") == Approx(50).margin(4));
  CHECK(after("|Independence Day|Tue 4 Jul 2023|+") == Approx(40).margin(6));

  open(
      "awk -F, -v OFS=, 'NR > 1 && $2 > \"2023-06-20\" { $3 -= 30 } 1' days.csv | emmsp forecast "
      "-");
  CHECK(is_marked("2023-06-21", "Level shift"));
  CHECK(has(text, "The level has been lower since Wed 21 Jun 2023"));
  CHECK(after("The level shift at 2023-06-21|Throughout|−") == Approx(30).margin(2));
}

TEST_CASE_METHOD(Reader, "a report of many series leads with the sum of their rows") {
  add_series("small", 0, 200, [&](int) { return 10 + noise(); });
  for (int shop = 0; shop < 16; ++shop) {
    add_series("shop" + std::to_string(shop), 0, 200,
               [&](int) { return 100 + shop + 10 * noise(); });
  }
  add_series("halved", 0, 200, [&](int day) { return (day < 193 ? 80 : 40) + noise(); });
  add_series("gone", 0, 150, [&](int) { return 30 + noise(); });
  add_series("new", 196, 200, [&](int) { return 5 + noise(); });
  open("emmsp forecast days.csv -H 1");
  CHECK(after("The forecast for Wed 20 Jul 2022, for 19 of the 20 series together, is ") ==
        rounded(sum_of("emmsp forecast days.csv -H 1 | grep 2022-07-20")));
  const std::string total = lines("grep -v gone days.csv | emmsp forecast - -H 1 --totals").back();
  CHECK(after("(80% range ") == rounded(number(total, 3)));

  CHECK(has(section("The largest series|", "Flagged series|"), "|Share|shop1"));
  CHECK_FALSE(has(section("The largest series|", "Every series"), "|small|"));
  const std::string look = section("Flagged series", "Series in detail");
  CHECK(has(look, "|halved|Its level has just shifted|"));
  CHECK(has(look, "|gone|No values after Mon 30 May 2022|"));
  CHECK(has(look, "|new|Too little history|"));
  CHECK(has(text, "3 series are flagged."));
  CHECK(has(section("Series in detail", "Every series"), "|halved|"));
}

TEST_CASE_METHOD(Reader, "a series is flagged if it stalls, is about to jump, or was far off") {
  add_series("steady", 0, 107, [&](int) { return 50 + noise(); });
  add_series("stalled", 0, 107, [&](int day) { return day == 99 ? 0 : 30 + noise(); });
  add_series("dipped", 0, 107, [&](int day) { return (day == 99 ? 20 : 40) + noise(); });
  add_series("surprise", 0, 107, [&](int day) { return (day == 106 ? 90 : 20) + noise(); });
  open("emmsp forecast days.csv -H 1 --cutoff 2022-04-16");
  const std::string look = section("Flagged series", "Series in detail");
  CHECK(has(look, "Actual|surprise|The actual values were far off|"));
  CHECK(has(look, "|stalled|Its last value is 0"));
  CHECK(has(look, "|dipped|A sharp rise is forecast|"));
  CHECK_FALSE(has(look, "steady"));
}

TEST_CASE_METHOD(Reader, "a page of very many series adds up all of them") {
  open(
      R"(awk 'BEGIN { print "id,ds,y"; for (s = 1; s <= 12000; s++) for (t = 1; t <= 6; t++) print "s" s "," t "," s }' |
      emmsp forecast - --model naive -H 1 -o /dev/null)");
  CHECK(after("for all 12,000 series together, is ") == rounded(12000.0 * 12001 / 2));
  CHECK(has(text, "No series is flagged"));
  CHECK(has(text, "|Share|s12000|"));
  CHECK(read("r.html").size() < 1'000'000);
}

TEST_CASE_METHOD(Reader, "a plan's page has the figures of its rows") {
  add_series("north", 0, 500, [&](int day) { return 900 + day + 50 * noise(); });
  add_series("south", 0, 500, [&](int) { return 400 + 50 * noise(); });
  write("items.awk", R"(BEGIN { FS = OFS = ","; print "shop,item,ds,y,price" }
      NR > 1 { for (i = 1; i <= 2; i++) print $1, "item" i, $2, i * $3 / (2 + NR % 3), 2 + NR % 3 })");
  write("budget.csv", "shop,budget\nnorth,130000\nsouth,39000\n");
  const std::string command =
      "awk -f items.awk days.csv | emmsp forecast - --id shop,item --value y --exog price --totals "
      "--exog-fill price:last --summarize sum:quarter --above budget.csv --scenario cut:price=2";
  open(command);
  const auto row = [&](const std::string& start, const std::string& scenario) {
    return lines(command + " | grep '^" + start + ".*" + scenario + "$'").at(0);
  };
  const std::string total = row("\\*/\\*", "base");
  CHECK(has(text, "From Sat 1 Apr 2023 to Fri 30 Jun 2023"));
  CHECK(after("forecast to add up to ") == rounded(number(total, 2)));
  CHECK(after("(80% range ") == rounded(number(total, 3)));
  CHECK(after("The total so far is ") == rounded(number(total, 8)));
  CHECK(has(text, "The chance of ending above 169,000 is "));
  CHECK(after("In the scenario cut, the forecast is ") ==
        rounded(number(row("\\*/\\*", "cut"), 2)));
  for (const std::string id : {"north/*", "*/item2", "south/item1"}) {
    const std::string own = lines((command + " | grep -F '").append(id).append("'")).at(0);
    const std::string so_far = section('|' + id + '|', " to ");
    CHECK(after('|' + id + '|') == rounded(number(own, 8)));
    CHECK(after(so_far.substr(0, so_far.find('|', id.size() + 2) + 1)) == rounded(number(own, 2)));
  }
  const double last_year = std::stod(
      lines("awk -f items.awk days.csv | awk -F, '$3 ~ /^2022-0[456]/ { s += $4 } END { print s }'")
          .at(0));
  CHECK(after("|A year earlier|") == rounded(last_year));
}

TEST_CASE_METHOD(Reader, "a page does not count a total in the input twice") {
  for (const std::string id : {"a", "b"})
    add_series(id, 0, 60, [&](int) { return 50 + 9 * noise(); });
  open(
      R"(awk -F, '{ print } NR > 1 { s[$2] += $3 } END { for (d in s) print "Total," d "," s[d] }' days.csv | emmsp forecast - -H 1)");
  CHECK(after("for 2 of the 3 series together, is ") == Approx(100).margin(8));
}

TEST_CASE_METHOD(Reader, "series are not added up across times or quantities") {
  for (const int end : {40, 50, 60})
    add_series("s" + std::to_string(end), 0, end, [&](int) { return 9 + noise(); });
  open("emmsp forecast days.csv --model naive");
  CHECK(has(text, "They have no total"));
  open("emmsp forecast days.csv --model naive --cutoff 2022-01-30 -H 1");
  const double actual =
      std::stod(lines("awk -F, '/2022-01-31/ { sum += $3 } END { print sum }' days.csv").at(0));
  CHECK(after("The actual value was ") == rounded(actual));
  open(
      "sed '1s/$/,price/; 2,$s/$/,2/' days.csv | emmsp forecast - --value y --value price --model "
      "naive --cutoff 2022-01-30");
  CHECK(has(text, "They have no total"));
  open(
      R"(sed '1s/y$/"Sales, EUR"/' days.csv | emmsp forecast - --model naive --cutoff 2022-01-30)");
  CHECK(has(text, "value column|Sales, EUR"));
  CHECK(has(text, "The total of all 3 series"));
}

TEST_CASE_METHOD(Reader, "a backtest's report draws its own forecasts over the actual values") {
  for (const std::string origins : {"--origins 5", "--origins 30 --stride 5"}) {
    const std::string command = "emmsp backtest wave.csv " + origins + " --predictions p.csv";
    open(command);
    const std::string last = split(read("p.csv"), '\n').back();
    CHECK(after("|Point: 600\nActual: " + field(last, 3) + "\nForecasts: ") ==
          rounded(number(last, 4)));
    CHECK(after("missed each value by ") == rounded(number(lines(command).at(1), 3)));
  }
  // From 24, the naive model misses 25 to 28 by 10 in all, and thrice that ramp by 30.
  open("emmsp backtest shops.csv --model naive -H 4 --origins 1 --baselines none");
  CHECK(after("The errors add up to ") == Approx(100.0 * 40 / (4 * 106)).margin(0.05));
  CHECK(has(text, "baseline|=c|7.50|"));
}

TEST_CASE_METHOD(Reader, "a backtest's page has the scores of each level of totals") {
  add_series("north", 0, 90, [&](int) { return 900 + 90 * noise(); });
  add_series("south", 0, 90, [&](int) { return 400 + 90 * noise(); });
  write("items.awk", R"(BEGIN { FS = OFS = ","; print "shop,item,ds,y" }
      NR > 1 { for (i = 1; i <= 2; i++) print $1, "item" i, $2, i * $3 + NR % 5 })");
  const std::string command =
      "awk -f items.awk days.csv | emmsp backtest - --id shop,item --totals --origins 3 "
      "--scores wape --baselines none";
  open(command);
  const auto row = [&](const std::string& id) {
    return lines(command + " | grep -F '" + id + ",'").at(0);
  };
  CHECK(after("|All series together|") == Approx(number(row("*/*"), 9)).margin(0.06));
  for (const std::string id : {"*/*", "south/*", "*/item2"})
    CHECK(after('|' + id + '|') == rounded(number(row(id), 3)));
  const std::string levels = section("The levels of totals", "The largest series");
  for (const char* name : {"|By shop|", "|By item|", "|Each series|"}) CHECK(has(levels, name));
  // Charts of the steps would not show what was scored.
  open(command + " -H 14 --summarize sum:week");
  CHECK(has(text, "missed each total by "));
  CHECK_FALSE(has(text, "Error by horizon"));
}

TEST_CASE_METHOD(Reader, "no odd series puts a hole in a report") {
  const Lines values{
      "0", "7", "-i", "(i % 2) * 1e300", "(i % 3) * 1e-300", "(i == 30)", "i % 9 ? \"NA\" : i"};
  for (const std::string& value : values) {
    for (const std::string ids : {"1", "2"}) {
      write("odd.awk", R"(BEGIN { print "id,ds,y"
          for (s = 0; s < ids; s++) for (i = 0; i < 46; i++) print "s" s "," i "," ()" +
                           value + ") }");
      REQUIRE(run("awk -v ids=" + ids + " -f odd.awk > odd.csv").status == 0);
      for (const std::string command :
           {"forecast --cutoff 40", "backtest", "forecast --summarize max --level none"}) {
        open("emmsp " + command + " -H 3 odd.csv");
        INFO(value << ", " << command << ": " << text.substr(0, 700));
        for (const char* hole : {"nan", "inf", "()", "  ", " .", " ,"})
          CHECK_FALSE(has(text, hole));
      }
    }
  }
}
