#include "io/base/limits.hpp"

#include <filesystem>

#include "io/reading.hpp"

namespace emmsp::test {

TEST_CASE("a line past the limit is refused") {
  check_has(refusal("y\n1\n" + std::string(limits::line_bytes + 1, '7')),
            {"line 3", "limit of 16 MiB"});
  check_has(refusal("y\n\"" + std::string(limits::line_bytes + 9, '\n')),
            {"line 2", "close the quote"});
}

TEST_CASE("columns past the limit are refused") {
  std::string line = "a";
  for (std::size_t i = 1; i < limits::columns; ++i) line += ",7";
  CHECK(load(line, "layout=rows").series.at(0).values.size() == limits::columns - 1);
  check_has(refusal(line + ",7"), {"line 1", "limit of 1000000 columns"});
}

TEST_CASE("a gzip bomb is refused") {
  for (const char* row : {"1\n", "\n", "7"}) {
    std::string text;
    while (text.size() < 1'000'000) text += row;
    const std::string member = gzip(text);
    std::string bomb = gzip("y\n1\n");
    for (int i = 0; i < 5000; ++i) bomb += member;
    check_has(refusal(bomb), {"limit of 200 times", "gunzip"});
  }
}

TEST_CASE("a file past the limit is refused unread") {
  const Sandbox box;
  box.write("in.csv", "y\n1\n");
  std::filesystem::resize_file(box.path("in.csv"),
                               limits::file_bytes + 1);  // A hole takes no space.
  CHECK_THROWS_WITH(io::read(box.path("in.csv")),
                    box.path("in.csv") + ": it is larger than the limit of 64 GiB; split it");
}

TEST_CASE("a small file cannot stand for a huge table") {
  std::string wide = "ds";
  for (int i = 0; i < 50'000; ++i) wide += ",a";
  check_has(refusal(wide + '\n' + rows("%F,1", 1100, day), "value=all"),
            {"limit of 50000000 points"});
}

TEST_CASE("no flag makes a grid of mostly nothing") {
  check_has(refusal(rows("%F,{0}", 300, day), "freq=s"), {"past the limit", "--freq"});
  check_has(refusal("ds,y\n1,1\n2,2\n3,3\n900000000,4\n"), {"line 5", "900000000"});
  const std::string future = "ds,y,x\n" + rows("%F %T,1,2", 9, 60) + "9024-01-01 00:00:00,,2\n";
  CHECK(load(future, "exog=x").factor(0, 0).size() == 9);
}

}  // namespace emmsp::test
