// Files with many series: long, wide, and one a row.
#include "io/reading.hpp"

namespace emmsp::test {

TEST_CASE("a long file's series come in input order, each with its own step") {
  const std::string text =
      "unique_id,ds,y\nb,2024-01-02,2\na,2024-01-01 00:00,5\nb,2024-01-01,1\na,2024-01-01 "
      "01:00,6\n";
  CHECK(outcome(text) == "b: 1 2 > 2024-01-03 | a: 5 6 > 2024-01-01 02:00:00");
  CHECK(outcome("id,y\n007,1\nTotal,5\n007,2\n#1,3\nTotal,6\n") ==
        "007: 1 2 > 3 | Total: 5 6 > 3 | #1: 3 > 2");
  CHECK(outcome("shop,item,ds,a,b\nx,1,2024-01,1,2\nx,2,2024-01,3,4\n", "id=shop,item value=b") ==
        "x/1: 2 > 2024-02-01 | x/2: 4 > 2024-02-01");
  CHECK(outcome("shop,ds,a,b\nx,2024-01,1,2\nx,2024-02,3,4\n", "id=shop value=all") ==
        "x/a: 1 3 > 2024-03-01 | x/b: 2 4 > 2024-03-01");
}

TEST_CASE("a series too short to show its step takes the file's") {
  const std::string text = "unique_id,ds,y\n" + rows("a,%F,{0}", 9, 7 * day) + "b,2024-01-08,5\n";
  CHECK(next_stamp(load(text).series.at(1)) == "2024-01-15");
}

TEST_CASE("ids are found in a file in order of time with more series than the sample") {
  std::string text = "unique_id,ds,y\n";
  for (const char* date : {"2024-01-01", "2024-01-02"})
    text += rows(std::string("s{0},") + date + ",1", 3000);
  const io::Data data = load(text);
  REQUIRE(data.series.size() == 3000);
  CHECK(joined(data.series.back().values) == "1 1");
}

TEST_CASE("an id that looks like a slip gets a warning") {
  for (const char* slip : {"café", "Café.", "Cafe\u0301"}) {
    check_has(notes_on("id,y\n" + rows("Café,{0}", 9) + slip + ",1\n"),
              {"has 1 row and looks like 'Café'"});
  }
  CHECK(notes_on("id,y\n" + rows("東京,{0}", 9) + "大阪,1\n").empty());
}

TEST_CASE("one bad series leaves the others") {
  const std::string good = rows("good,%F,{0}", 3, day);
  const std::vector<std::pair<std::string, const char*>> faults{
      {"bad,2024-01-01,1\nbad,2024-01-02,oops\n", "in.csv: line 3"},
      {"bad,soon,1\n", "in.csv: line 2"},
      {"bad,2024-01-01,\n", "every value is missing"},
      {rows("bad,%F %T,1", 9, 60) + "bad,9024-01-01,1\n", "line 11"},
      {rows("bad,2024-01-01,1", 9), "--id"},
      {",2024-01-01,1\n", "id is empty"}};
  for (const auto& fault : faults) {
    const io::Data data = load("unique_id,ds,y\n" + fault.first + good);
    check_has(data.series.at(0).error.text(), {fault.second});
    CHECK(joined(data.series.at(1).values) == "1 2 3");
  }
}

TEST_CASE("a wide file's series have their own starts and ends") {
  const std::string text =
      "date,101,102,note,103\n2024-01-01,1,,a,1\n2024-01-02,2,5,b,x\n2024-01-03,3,6,c,3\n2024-01-"
      "04,,7,d,4\n";
  CHECK(outcome(text, "value=all") ==
        "101: 1 2 3 > 2024-01-04 | 102: 5 6 7 > 2024-01-05 | 103: error");
  CHECK(outcome(text, "value=102 value=2") == "102: 5 6 7 > 2024-01-05 | 101: 1 2 3 > 2024-01-04");
}

TEST_CASE("rows may be series of any lengths") {
  const std::string expected = "H1: 1 2 3 > 4 | H2: 4 _ 6 7 > 5 | H3: error | H4: error";
  const std::string body = "H1,1,2,3,,\nH2,4,,6,7\nH3\nH4,1,oops\n";
  for (const char* header : {"", "\"V1\",\"V2\",\"V3\"\n", "id,1,2,3,4\n"})
    CHECK(outcome(header + body, "layout=rows") == expected);
  CHECK(outcome("a,1,2,3\nb,4,5,6\n", "layout=rows cutoff=2") == "a: 1 2 > 3 | b: 4 5 > 3");
  CHECK(outcome("1,10,20\n2,30,40\n", "layout=rows") == "1: 10 20 > 3 | 2: 30 40 > 3");
  CHECK(outcome("Country;Code;2000;2001;2002\nAruba;ABW;1,5;2;\nChad;TCD;;5;6\n", "layout=rows") ==
        "Aruba: 1.5 2 > 2002-01-01 | Chad: 5 6 > 2003-01-01");
  CHECK(outcome("page,1/30/2024,1/31/2024\na,1,2\n", "layout=rows") == "a: 1 2 > 2024-02-01");
  check_has(load("a,1\na,2\n", "layout=rows").series.at(1).error.text(), {"line 2", "line 1"});
}

TEST_CASE("any one series reads as it does with the others") {
  // Only the last series shows the date order and the decimal mark, far past the sample.
  std::string long_file = "id;ds;y\n";
  for (int id = 0; id < 1100; ++id)
    long_file += fmt::format("s{0};01/02/2024;1.250\ns{0};01/03/2024;1.300\n", id);
  long_file += "last;01/13/2024;0,5\nlast;01/14/2024;oops\n";
  const std::vector<std::pair<std::string, std::string>> files{
      {long_file, ""},
      {"ds,a,b,c\n2024-01,1,2,3\n2024-02,4,,6\n", "value=all"},
      {"a,b,p,q\nA/B,C,1,2\nA,B/C,3,x\nA/B,C,5,6\n", "id=a,b value=p value=q"},
      {"a,1,2\nb,3\nc,4,5,6\n", "layout=rows"}};
  const Sandbox box;
  for (const auto& file : files) {
    box.write("in.csv", file.first);
    const std::string path = box.path("in.csv");
    const io::ReadOptions options = options_from(file.second);
    const io::Data whole = io::read(path, options);
    const std::vector<io::Listing> listings = io::survey(path, options);
    REQUIRE(listings.size() == whole.series.size());
    CHECK(listings[0].rows == 2);
    for (const std::size_t position : {std::size_t{0}, std::size_t{1}, listings.size() - 1}) {
      const io::Data part = io::read_chosen(path, options, {position});
      REQUIRE(part.series.size() == 1);
      const grid::TimedSeries &alone = part.series[0], &among = whole.series[position];
      CHECK(listings[position].id == among.id);
      CHECK(alone.id + joined(alone.values) + next_stamp(alone) + alone.error.text() ==
            among.id + joined(among.values) + next_stamp(among) + among.error.text());
    }
  }
  CHECK(outcome(long_file).starts_with("s0: 1250 1300 > 2024-01-04"));
}

TEST_CASE("ids that differ only in where a slash stands are different series") {
  const std::string text = "store,item,y\nA/B,C,1\nA,B/C,5\nA/B,C,2\nA,B/C,6\nA/B,D,7\n";
  CHECK(outcome(text, "id=store,item") == "(A/B)/C: 1 2 > 3 | A/(B/C): 5 6 > 3 | A/B/D: 7 > 2");
  // The name of a value column is a part too.
  CHECK(outcome("shop,C,B/C\nA/B,1,2\nA,3,4\n", "id=shop value=all") ==
        "(A/B)/C: 1 > 2 | A/B/B/C: 2 > 2 | A/C: 3 > 2 | A/(B/C): 4 > 2");
  CHECK(outcome(text + "(A,B)/C,9\n", "id=store,item") ==
        "(A/B)/C (2): 1 2 > 3 | A/(B/C): 5 6 > 3 | A/B/D: 7 > 2 | (A/B)/C: 9 > 2");
  CHECK(outcome("id,y\n(no id),1\n,2\n(no id),3\n") == "(no id): 1 3 > 3 | (no id): error");
}

}  // namespace emmsp::test
