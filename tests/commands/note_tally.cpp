#include "commands/note_tally.hpp"

#include "support/catch.hpp"

using emmsp::Message;
using emmsp::commands::NoteTally;
using Texts = std::vector<std::string>;
using namespace std::string_literals;

TEST_CASE("notes that differ only in their fields share a line") {
  const auto filled = [](const std::string& count, const std::string& time, const char* advice) {
    return Message("filled {}, first at {}{}", count, time, advice);
  };
  const char* const not_a_number = "line {}: {} is not a number";
  NoteTally tally;
  tally.add("f.csv", "a", "the series has no period");
  tally.add("f.csv", "a", filled("1 missing point", "2024-01-03", ""));
  tally.add("f.csv", "b", filled("12 missing points", "2023-05-06 07:00:00", ""));
  tally.add("f.csv", "b", {not_a_number, 7, "'O'Brien and co'"s});
  tally.add("f.csv", "c", {not_a_number, 19, "'shut'"s});
  tally.add("f.csv", "c", filled("2 missing points", "9", ""));
  tally.add("f.csv", "d", filled("2 missing points", "9", ""));
  tally.add("f.csv", "e", filled("2 missing points", "9", "; add {--fill zero}"));
  CHECK(
      tally.lines() ==
      Texts{
          "f.csv: 4 series ('a', 'b', 'c', ...), for example 'a': filled 1 missing point, first at "
          "2024-01-03",
          "f.csv: 2 series ('b', 'c'), for example 'b': line 7: 'O'Brien and co' is not a number",
          "f.csv: series 'a': the series has no period",
          "f.csv: series 'e': filled 2 missing points, first at 9; add --fill zero"});
}

TEST_CASE("a kind counts each series once, and names no file if there were several") {
  const char* const closed = "left out the days with no row: {}";
  NoteTally tally;
  tally.add("f.csv", "a", {closed, "Monday"s});
  tally.add("f.csv", "a", {closed, "Monday"s});
  tally.add("g.csv", "b", {closed, "Monday"s});
  CHECK(tally.lines() == Texts{"2 series ('a', 'b'): left out the days with no row: Monday"});
  tally.add("g.csv", "c", {closed, "Friday, Sunday"s});
  CHECK(tally.lines().size() == 1);
}

TEST_CASE("a long list keeps its start and the advice at its end") {
  std::string text = "replaced 50 wild outliers: 1 at 2";
  for (int i = 0; i < 49; ++i) text += ", 100 at 2024-01-01";
  NoteTally tally;
  tally.add("", "a", {"{} (see {--outliers keep})", text});
  const std::string line = tally.lines().at(0);
  CHECK(line.size() < 300);
  CHECK(line.starts_with("series 'a': replaced 50 wild outliers: 1 at 2, 100 at"));
  CHECK(line.ends_with("2024-01-01 (see --outliers keep)"));
}
