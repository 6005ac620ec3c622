// A message's advice must lead neither to a wrong number nor back to itself.
#include "io/reading.hpp"

namespace emmsp::test {
namespace {

/// Receipts at uneven times on 14 days, four a day with two lines each, where a line sells 5.
std::string receipts(const char* header, const char* line) {
  std::string text = header;
  for (int i = 0; i < 56; ++i) {
    const std::string time = spell(new_year + i / 4 * day + (9 + i % 4) * hour + i * i % 3000);
    for (int copy = 0; copy < 2; ++copy)
      text += fmt::format(fmt::runtime(line), time, 1000 + 3 * i, 4 + 2 * copy);
  }
  return text;
}

bool comes_first(const std::string& text, const char* first, const char* second) {
  return has(text, first) && text.find(first) < text.find(second);
}

}  // namespace

TEST_CASE("records are never averaged quietly, and sums are offered first") {
  const std::string text = receipts("time,receipt,quantity\n", "{0},{1},{2}\n");
  check_has(refusal(text), {"--value quantity"});
  const std::string repeats = refusal(text, "value=quantity");
  check_has(repeats, {"--agg sum or --agg count", "--freq 1D", "--id COLUMN"});
  CHECK(comes_first(repeats, "--agg sum", "--agg mean"));
  CHECK(comes_first(refusal(text, "value=quantity id=none"), "--agg sum", "--freq"));
  check_has(refusal(text, "value=quantity agg=sum"), {"--freq 1D"});
  CHECK(!has(refusal(text, "value=quantity agg=sum"), "--agg"));
  CHECK(outcome(text, "value=quantity agg=sum freq=W") == "quantity: 280 280 > 2024-01-15");
  check_has(refusal(text, "value=quantity freq=W"), {"line 3", "--agg sum", "--agg mean"});
  CHECK(notes_on(text, "value=quantity freq=W agg=mean").empty());
  check_has(notes_on(rows("%F,1%n%F,2", 9, day), "id=none"), {"--agg sum"});
  check_has(notes_on("2024-01-01,1\n2024-01-02,2\n2024-01-05,1\n2024-01-06,1\n"), {"--fill zero"});
}

TEST_CASE("the numbers of receipts are not forecast") {
  for (const char* header : {"time,Receipt\n", "time,InvoiceNo\n", "time,customer_id\n"}) {
    const std::string text = receipts(header, "{0},{1}\n");
    for (const char* flags : {"freq=D", "freq=D agg=sum"})
      check_has(refusal(text, flags), {"labels", "--agg count"});
    CHECK(outcome(text, "freq=W agg=count") == "count: 56 56 > 2024-01-15");
  }
  CHECK(refusal(receipts("time,Sunspot Number\n", "{0},{1}\n"), "freq=D agg=mean") == "accepted");
}

TEST_CASE("a price is not offered as the id") {
  check_has(refusal("ds,price,y\n" + rows("%F,5,1%n%F,7,2", 9, day)), {"--id COLUMN"});
  check_has(refusal("ds,plant,y\n" + rows("%F,5,1%n%F,7,2", 9, day)), {"--id plant"});
}

TEST_CASE("rows that run newest first are not numbered without a word") {
  check_has(notes_on(rows("%m/%d/%Y,{0}", 40, -day), "time=none"), {"newest first", "--freq none"});
  CHECK(notes_on(rows("%m/%d/%Y,{0}", 40, day), "time=none").empty());
  const std::string unread =
      refusal("week,y\nweek 3 of 2024,1\nweek 2 of 2024,2\nweek 1 of 2024,3\n");
  CHECK(has(unread, "newest first"));
  CHECK(!has(unread, "--time none"));
}

TEST_CASE("no flag is offered that would only move the error") {
  const std::string mixed = "ds;y\n2024-01-01;1,5\n2024-01-02;2,5\n2024-01-03;3.5\n";
  for (const char* flags : {"", "decimal=.", "decimal=,"}) {
    check_has(refusal(mixed, flags), {"does not fit"});
    CHECK(!has(refusal(mixed, flags), "--decimal"));
  }
  check_has(refusal("ds;y\n2024-01-01;1,5\n", "decimal=."), {"--decimal ,"});
  check_has(refusal(rows("%m/%d/%Y,1", 20, day), "date-order=dmy"), {"--date-order mdy"});
  CHECK(!has(refusal(rows("%m/%d/%Y,1", 20, day) + "21/01/2024,1\n"), "--date-order"));
  CHECK(!has(refusal(rows("%F,1", 5, day) + "2024-01-06,1.2M\n"), "--na"));
  check_has(refusal(rows("%F,1", 5, day) + "2024-01-06,-x-\n"), {"--na='-x-'"});
}

}  // namespace emmsp::test
