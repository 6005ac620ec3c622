// What goes to standard error: summaries of notes and failures, -q and --verbose.
#include "cli/fixtures.hpp"

using namespace emmsp::test;

namespace {

/// Series s0, s1 and so on, each with a gap of its own and an outlier. The first `broken` have a
/// word.
std::string flawed_series(int count, int broken = 0) {
  std::string text = "unique_id,ds,y\n";
  for (int s = 0; s < count; ++s) {
    for (int t = 1; t <= 60; ++t) {
      std::string value = std::to_string(t == 50 ? 5000 + s : 100 + t * t % 7);
      if (t >= 5 + s % 9 && t <= 5 + s % 9 + s % 2) value = "";
      if (t == 40 && s < broken) value = "shut";
      text += "s" + std::to_string(s) + "," + std::to_string(t) + "," + value + "\n";
    }
  }
  return text;
}

}  // namespace

TEST_CASE_METHOD(Workplace, "past ten series, each kind of note takes one line") {
  write("ten.csv", flawed_series(10));
  write("many.csv", flawed_series(40));
  for (const std::string command :
       {"forecast", "explain", "backtest --origins 2", "batch --out o"}) {
    INFO(command);
    const auto told = [&](const std::string& rest) {
      const std::string start = "rm -rf o; emmsp " + command + " --period none -H 2 ";
      return lines(start + rest + " 2>&1 >/dev/null");
    };
    CHECK(told("ten.csv").size() == 20);
    CHECK(told("many.csv --verbose").size() == 80);
    CHECK(told("many.csv -q").empty());
    const Lines summary = told("many.csv");
    REQUIRE(summary.size() == 2);
    const std::string start =
        "emmsp: note: many.csv: 40 series ('s0', 's1', 's2', ...), for example 's0': ";
    CHECK(summary[0].starts_with(start + "filled 1 missing point"));
    CHECK(summary[1].starts_with(start + "replaced 1 outlier"));
  }
}

TEST_CASE_METHOD(Workplace, "notes about different factors keep their own lines") {
  std::string text = "unique_id,ds,y,price,temp\n";
  for (int s = 0; s < 12; ++s) {
    for (int t = 1; t <= 41; ++t) {
      const auto cell = [&](int factor) {
        return t == 20 + s && s % 2 == factor ? "," : "," + std::to_string(t % (3 + factor));
      };
      text += "s" + std::to_string(s) + "," + std::to_string(t) +
              (t == 41 ? "," : "," + std::to_string(50 + 9 * (t % 3) + 7 * (t % 4))) + cell(0) +
              cell(1) + '\n';
    }
  }
  write("gaps.csv", text);
  const std::string told = run("emmsp forecast gaps.csv --value y --exog price,temp -H 1").err;
  INFO(told);
  CHECK(
      has(told, "6 series ('s0', 's2', 's4', ...): filled 1 missing value of the factor 'price'"));
  CHECK(has(told, "6 series ('s1', 's3', 's5', ...): filled 1 missing value of the factor 'temp'"));
}

TEST_CASE_METHOD(Workplace, "inspect lists the first fifty repairs and errors") {
  write("gap.csv", "Tag;Last\n30.01.2024;1,5\n31.01.2024;2\n02.02.2024;3\n");
  CHECK(has(run("emmsp inspect gap.csv").out,
            "repairs,\"filled 1 missing point from earlier values, first at 2024-02-01"));
  CHECK(has(run("emmsp inspect ramp.csv").out, "repairs,none"));
  write("many.csv", flawed_series(53, 1));
  const std::string rows = run("emmsp inspect many.csv").out;
  CHECK(has(rows, "error,\"s0: many.csv: line 41"));
  CHECK(has(rows, "repairs,and 3 more"));
}

TEST_CASE_METHOD(Workplace, "ten failures are told in full and the rest by kind, even with -q") {
  write("many.csv", flawed_series(40, 25));
  const Finished quiet = run("emmsp forecast many.csv --model naive --quiet");
  CHECK(quiet.status == 3);
  const Lines errors = split(quiet.err, '\n');
  REQUIRE(errors.size() == 13);
  CHECK(has(errors[9], "series 's9': many.csv: line 581"));
  CHECK(has(errors[10], "15 more failed"));
  CHECK(has(errors[11],
            "many.csv: 15 series ('s10', 's11', 's12', ...), for example 's10': line 641"));
  CHECK(has(errors[12], "25 of 40 series failed"));
  CHECK(has(run("emmsp forecast many.csv --model naive --verbose").err, "series 's24': "));
}

TEST_CASE_METHOD(Workplace, "a batch summarizes over its files, and resumes at any verbosity") {
  const Lines told = lines(R"(mkdir in
      for i in $(seq 10 21); do { cat ramp.csv; echo Total,406; } | sed 9d > in/$i.csv; done
      emmsp batch in --out o --model naive --level none --shard 0/1 2>&1)");
  REQUIRE(told.size() == 2);
  CHECK(has(told[0], "note: 12 files ('in/10.csv', 'in/11.csv', 'in/12.csv', ...): skipped 1 row"));
  CHECK(has(told[1], "note: 12 series ("));
  CHECK(lines("emmsp batch in --out o --model naive --level none --resume -q --title T 2>&1")
            .empty());
  CHECK(has(run("emmsp batch in --out o --model naive --level none --resume --verbose").err,
            "complete already"));
}

TEST_CASE_METHOD(Workplace, "a config file sets the verbosity and the caption, and flags win") {
  write("few.csv", flawed_series(2));
  write("job.toml", "format_version = 2\nquiet = true\ntitle = 'Two shops'\nunit = 'crates'\n");
  for (const std::string command : {"forecast --report r.html", "inspect", "batch --out o"}) {
    const std::string line = "rm -rf o; emmsp " + command + " few.csv --config job.toml";
    CHECK(lines(line + " 2>&1 >/dev/null").empty());
    CHECK(has(run(line + " --verbose").err, "missing point"));
  }
  CHECK(has(read("r.html"), "<h1>Two shops</h1>"));
  CHECK(has(read("r.html"), "crates"));
}

TEST_CASE_METHOD(Workplace, "control characters are shown escaped, and kept in CSV and JSON") {
  const std::string id = "a\u202ez\u202c\x1b[2J\ny";
  const std::string shown = R"(a\u202ez\u202c\x1b[2J\x0ay)";
  write("odd.csv", "unique_id,ds,y\n\"" + id + "\",1,5\n\"" + id + "\",2,\n\"" + id +
                       "\",3,6\nb,1,5\nb,2,6\n");
  const std::string command = "emmsp forecast odd.csv --model naive -H 1 ";
  const Finished table = run(
      command + "--format table --report r.html --title 't\u202eu\u202c' --unit 'v\u2067w\u2069'");
  for (const std::string& text : {table.out, table.err, read("r.html")}) {
    CHECK(has(text, shown));
    for (const char* raw : {"\x1b", "\x80\xae", "\x81\xa7"}) CHECK_FALSE(has(text, raw));
  }
  CHECK(has(run(command).out, id));
  CHECK(has(run(command + "--format json").out, "a\u202ez\u202c\\u001b[2J\\ny"));
}
