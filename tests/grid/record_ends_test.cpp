// Where records start and end, and which series are records at all.
#include <random>

#include "io/reading.hpp"

namespace emmsp::test {
namespace {

/// Sales of 1 at random times: `each_day` a day, from `open` to `close` o'clock.
std::string sales(int days, int each_day, std::int64_t start = new_year, int open = 0,
                  int close = 24) {
  std::mt19937 random(static_cast<unsigned>(start));
  std::string text;
  for (int sale = 0; sale < days * each_day; ++sale) {
    const auto second = static_cast<std::int64_t>(random() % ((close - open) * hour));
    text += spell(start + sale / each_day * day + open * hour + second, "%F %T,1\n");
  }
  return text;
}

/// "first > next" of the first series.
std::string span_of(const std::string& text, const std::string& flags = "agg=sum freq=D") {
  const io::Data data = load(text, flags);
  return data.series.at(0).timeline.format(0) + " > " + next_stamp(data.series[0]);
}

}  // namespace

TEST_CASE("a stray record moves neither end") {
  const std::string month = sales(28, 30);
  for (const char* strays : {"2024-02-08 23:00:00,1\n", "2023-11-08 10:00:00,1\n",
                             "2024-02-04 10:00:00,1\n2024-03-09 10:00:00,1\n"}) {
    for (const char* flags : {"agg=sum freq=D", "agg=count freq=W", "agg=mean freq=D"}) {
      CAPTURE(strays, flags);
      CHECK(outcome(month + strays, flags) == outcome(month, flags));
    }
  }
  const std::string late = month + "2024-02-08 23:00:00,1\n";
  check_has(notes_on(late, "agg=sum freq=D"),
            {"1 stray record", "line 841", "--cutoff 2024-02-08"});
  CHECK(span_of(late, "agg=sum freq=D cutoff=2024-02-08") == "2024-01-01 > 2024-02-09");
  // A stray on the month's last day must not make the month look whole.
  CHECK(span_of(sales(45, 30) + "2024-02-29 12:00:00,1\n", "agg=sum freq=M") ==
        "2024-01-01 > 2024-02-01");
}

TEST_CASE("sales after a closure, or that die out, are no strays") {
  CHECK(span_of(sales(28, 30) + sales(1, 30, new_year + 40 * day)) == "2024-01-01 > 2024-02-11");
  CHECK(span_of(sales(28, 30) + sales(6, 2, new_year + 28 * day) + "2024-02-07 23:00:00,1\n") ==
        "2024-01-01 > 2024-02-08");
}

TEST_CASE("a day that is only partly over is left out") {
  const std::string month = sales(28, 30);
  const std::string morning = sales(1, 6, new_year + 28 * day, 0, 5);
  CHECK(outcome(month + morning, "agg=sum freq=D") == outcome(month, "agg=sum freq=D"));
  check_has(notes_on(month + morning, "agg=sum freq=D"), {"last step, 2024-01-29"});
  CHECK(span_of(sales(1, 6, new_year - day, 19, 24) + month) == "2024-01-01 > 2024-01-29");
  CHECK(span_of(sales(27, 30) + sales(1, 6, new_year + 27 * day, 0, 5), "agg=sum freq=W") ==
        "2024-01-01 > 2024-01-22");
  CHECK(span_of(sales(5, 2000) + "2024-01-06 00:02:00,1\n", "agg=sum freq=h") ==
        "2024-01-01 00:00:00 > 2024-01-06 00:00:00");

  CHECK(span_of(sales(84, 4, new_year, 9, 18) + "2024-03-25 09:10:00,1\n") ==
        "2024-01-01 > 2024-03-25");

  std::string early_saturdays;
  for (int week = 0; week < 4; ++week) {
    early_saturdays += sales(5, 40, new_year + week * 7 * day, 9, 19) +
                       sales(1, 20, new_year + (week * 7 + 5) * day, 9, 12);
  }
  CHECK(span_of(early_saturdays) == "2024-01-01 > 2024-01-29");
}

TEST_CASE("whole days are seldom taken for partial or stray ones") {
  int cut = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const std::string text = sales(30, 2 + trial, new_year + trial * day, 8, 20);
    cut += load(text, "agg=sum freq=D").series.at(0).values.size() == 30 ? 0 : 1;
  }
  CHECK(cut <= 3);
}

TEST_CASE("an item that seldom sells, among daily sellers, has zeros") {
  std::string daily = "id,ds,y\n";
  for (int item = 0; item < 30; ++item) daily += rows(fmt::format("s{},%F,10", item), 14, day);
  const auto last_of = [&](const std::string& more, const char* flags) {
    const io::Data data = load(daily + more, flags);
    return joined(data.series.back().values) + " > " + next_stamp(data.series.back());
  };
  const std::string twice = "slow,2024-01-08,5\nslow,2024-01-11,5\n";
  CHECK(last_of(twice, "agg=sum freq=D") == "5 0 0 5 0 0 0 > 2024-01-15");
  CHECK(last_of(twice, "agg=sum") == "5 0 0 5 0 0 0 > 2024-01-15");
  CHECK(last_of(twice, "agg=sum freq=W") == "10 > 2024-01-15");
  CHECK(last_of(twice, "agg=sum freq=D fill=past") == "5 _ _ 5 > 2024-01-12");
  CHECK(last_of("slow,2024-01-09,5\nslow,2024-01-10,5\n", "agg=sum freq=D") ==
        "5 5 0 0 0 0 > 2024-01-15");
  CHECK(last_of(twice + "slow,2024-02-01,5\n", "agg=sum freq=D") == "5 0 0 5 0 0 0 > 2024-01-15");
  // An item that stopped keeps its own end, also where rows are merged by the day.
  CHECK(last_of(rows("t,%F,1", 9, day), "agg=sum freq=W-TUE") == "7 > 2024-01-16");
  // One lost row does not make records of regular rows.
  CHECK(last_of(rows("t,%F,1", 11, day) + rows("t,%F,1", 2, day, new_year + 12 * day),
                "agg=sum freq=D") == "1 1 1 1 1 1 1 1 1 1 1 _ 1 1 > 2024-01-15");
}

TEST_CASE("records need an aggregate, and regular finer rows do not") {
  for (const std::string& records :
       {sales(20, 5), rows("%F,50%n%F,50", 20, day), rows("%F 09:00,50%n%F 15:00,50", 20, day)}) {
    for (const char* flags : {"freq=D", "freq=W"})
      check_has(refusal(records, flags), {"line", "--agg sum"});
  }
  CHECK(outcome(rows("%F,1", 4, 7 * day) + rows("%F,3", 4, 7 * day, new_year + 2 * day),
                "freq=W") == "y: 2 2 2 2 > 2024-01-29");
  std::string patchy;
  for (int at = 0; at < 72; ++at)
    patchy += at % 5 == 3 ? "" : spell(new_year + at * hour + at % 3, "%F %T,4\n");
  CHECK(outcome(patchy, "freq=D") == "y: 4 4 4 > 2024-01-04");
}

TEST_CASE("a meter keeps its reading over a step with no row") {
  const std::string meter = rows("%F,{0}", 6, day) + "2024-01-09,9\n";
  CHECK(outcome(meter, "agg=last freq=D") == "y: 1 2 3 4 5 6 6 6 9 > 2024-01-10");
  CHECK(outcome(meter, "agg=last freq=D fill=past") == "y: 1 2 3 4 5 6 _ _ 9 > 2024-01-10");
  CHECK(outcome("2023-12-31,7\n" + meter, "agg=last freq=D") ==
        "y: 7 1 2 3 4 5 6 _ _ 9 > 2024-01-10");
}

}  // namespace emmsp::test
