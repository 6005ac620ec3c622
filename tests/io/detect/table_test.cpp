// Finding the table in a file, and choosing its columns.
#include "io/reading.hpp"

namespace emmsp::test {

TEST_CASE("what stands around a table is passed over") {
  const std::string data = rows("%F,{0}", 3, day);
  for (const std::string& text :
       {"Load report,\n,\nds,load\n" + data,
        "# Exported: 2015-06-20\n# Source: X\nds,load\n" + data, "sep=,\nds,load\n" + data,
        "Details,Values\nds,load\n" + data, "ds,load\n,MW\n" + data,
        "date,load\nyyyy-mm-dd,[MW]\n" + data, "2024-05-05\nds,load\n" + data,
        "lat,lon,height\n52.5,13.4,38\n\ntime,load\n" + data, "ds,load\n" + data + "Total,6\n",
        "ds,load\n" + data + ",6\n\nSource: X\n,\n", "```csv\nds,load\n" + data + "```\n",
        "ds,load,note,more\n" + data, "# ds,load\n" + data,
        std::string("ds,load\n2024-01-01,1\n\n,\nds,load\n2024-01-02,2\n# checked\nWeek "
                    "total,3\n2024-01-03,3")}) {
    CAPTURE(text);
    CHECK(outcome(text) == "load: 1 2 3 > 2024-01-04");
  }
  CHECK(outcome("My report\n" + data) == "y: 1 2 3 > 2024-01-04");
  CHECK(notes_on("ds,load\n" + data).empty());
  check_has(notes_on("ds,load\n,MW\n" + data + "Total,6\nSource: X\n"),
            {"units", "totals, on line 6", "below the table, on line 7"});
}

TEST_CASE("a bad row inside a table is never dropped") {
  const std::string data = rows("%F,{0}", 3, day);
  check_has(refusal("ds,y\n2023-13-45,5\n" + data), {"line 2", "2023-13-45"});
  check_has(refusal("ds,y\n" + data + "2024-02-30,5\n"), {"line 5", "2024-02-30"});
  check_has(refusal("ds,y\n" + data + "soon,5\n2024-01-05,6\n"), {"line 5", "soon"});
  check_has(refusal("ds,y\n" + data + ",5\n2024-01-05,6\n"), {"line 5", "empty"});
  check_has(refusal("ds,y\n" + data + "2024-01-04,1,234\n"), {"line 5", "2 columns", "quotes"});
  check_has(
      refusal(
          "ds,kind,y\n2024-01-01,Total load,1\n2024-01-32,Total load,2\n2024-01-03,Total load,3\n"),
      {"line 3"});
}

TEST_CASE("files without timestamps are numbered") {
  CHECK(outcome("5\n") == "y: 5 > 2");
  CHECK(outcome("12,5\n13,25\n14\n") == "y: 12.5 13.25 14 > 4");
  CHECK(outcome("load\n12,5\n13,25\n") == "load: 12.5 13.25 > 3");
  CHECK(outcome("1 234,5\n1 235,5\n") == "y: 1234.5 1235.5 > 3");
  CHECK(outcome("Load, MW\n12,5\n13,25\n") == "Load, MW: 12.5 13.25 > 3");
  CHECK(outcome("t,y\n1,5\n2\n3,7\n") == "y: 5 _ 7 > 4");
  CHECK(outcome("1,605\n2,586\n3,559\n") == "y: 605 586 559 > 4");
  CHECK(outcome(",0\n0,1.5\n1,2.5\n2,3.5\n") == "0: 1.5 2.5 3.5 > 4");
  CHECK(outcome("\"x\"\n\"1\" 1.5\n\"2\" 2.5\n") == "x: 1.5 2.5 > 3");
  CHECK(outcome("20240101\n20240102\n20240103\n") == "y: 20240101 20240102 20240103 > 4");
  CHECK(outcome("ds,y\n702,2\n701,1\n704,4\n") == "y: 1 2 _ 4 > 705");
  check_has(refusal("12,5\n13,25\n14,1\n"), {"line 1", "--value", "--decimal ,"});
  CHECK(outcome("12,5\n13,25\n14,1\n", "decimal=,") == "y: 12.5 13.25 14.1 > 4");
}

TEST_CASE("the value column is the only numeric one, or has a known name") {
  CHECK(outcome("ds,note,load\n2024-01,a,1\n2024-02,b,2\n") == "load: 1 2 > 2024-03-01");
  CHECK(outcome("ds,Open,Close\n2024-01,5,1\n2024-02,6,2\n") == "Close: 1 2 > 2024-03-01");
  CHECK(outcome("id,ds,year,load\n7,2024-01,2024,1\n8,2024-02,2024,2\n") ==
        "load: 1 2 > 2024-03-01");
  const std::string two = "ds,North Side,south\n2024-01,1,5\n2024-02,2,6\n";
  check_has(refusal(two), {"line 1", "'North Side' (2)", "'south' (3)", "--value 2"});
  for (const char* flags : {"value=SOUTH", "value=3"})
    CHECK(outcome(two, flags) == "south: 5 6 > 2024-03-01");
  CHECK(outcome(two, "value=north_side") == "North Side: 1 2 > 2024-03-01");
  check_has(refusal(two, "value=suoth"), {"no column 'suoth'", "did you mean 'south'"});
  check_has(refusal("ds,a,a\n2024-01,1,5\n2024-02,2,6\n", "value=a"),
            {"several columns", "--value 2"});
}

TEST_CASE("a time column that cannot be read is not ignored") {
  const std::string text = "date,y\nday 1,5\nday 2,6\n";
  check_has(refusal(text), {"line 2", "day 1", "--time none"});
  CHECK(outcome(text, "time=none") == "y: 5 6 > 3");
}

TEST_CASE("bad flags are usage errors") {
  for (const char* flags :
       {"sep=ab", "decimal=x", "date-order=myd", "freq=often", "layout=diagonal",
        "encoding=klingon", "cutoff=soon", "layout=rows value=2", "value=y exog=y"}) {
    CAPTURE(flags);
    bool usage = false;
    try {
      load("ds,y\n2024-01-01,1\n", flags);
    } catch (const Error& error) {
      usage = error.kind() == Error::Kind::usage;
    }
    CHECK(usage);
  }
}

TEST_CASE("facts say how the file was read") {
  std::map<std::string, std::string> facts;
  for (const io::Fact& fact :
       load(gzip("Tag;Last\n30.01.2024;1,5\n31.01.2024;2\n02.02.2024;3\n")).facts)
    facts[fact.key] = fact.value;
  CHECK(facts["encoding"] == "UTF-8");
  CHECK(facts["compression"] == "gzip");
  CHECK(facts["separator"] == ";");
  CHECK(facts["decimal mark"] == ",");
  CHECK(facts["columns"] == "Tag, Last");
  CHECK(facts["date format"] == "day first (dmy), as in 30.01.2024");
  CHECK(facts["frequency"] == "1 day");
}

}  // namespace emmsp::test
