#include "report/rows.hpp"

#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "support/catch.hpp"
#include "support/sandbox.hpp"

using emmsp::report::Cell;
using emmsp::report::Format;

namespace {

std::string written(Format format, const std::vector<std::string>& columns,
                    const std::vector<std::vector<Cell>>& rows, bool header = true) {
  emmsp::report::StringSink sink;
  emmsp::report::RowWriter writer(sink, format, columns, header);
  for (const auto& row : rows) writer.write(row);
  writer.finish();
  return sink.text;
}

std::string csv_cell(Cell cell) {
  const std::string line = written(Format::csv, {"a"}, {{cell}}, false);
  return line.substr(0, line.size() - 1);
}

}  // namespace

TEST_CASE("CSV quotes text that would split a cell") {
  CHECK(written(Format::csv, {"id", "n", "x"}, {{"a", 2, 0.5}, {{}, -3, NAN}}) ==
        "id,n,x\na,2,0.5\n,-3,\n");
  CHECK(csv_cell("a,b") == "\"a,b\"");
  CHECK(csv_cell("5\" pipe") == "\"5\"\" pipe\"");
  CHECK(csv_cell("two\nlines") == "\"two\nlines\"");
  CHECK(csv_cell("Цена") == "Цена");
  CHECK(csv_cell(-0.0) == "0");
  CHECK(csv_cell(INFINITY).empty());
}

TEST_CASE("CSV disarms formulas and leaves signed numbers alone") {
  for (const std::string formula : {"=1+1", "+A1", "-2+3", "@SUM(A1)", " =A1"}) {
    CHECK(csv_cell(formula) == "'" + formula);
  }
  CHECK(csv_cell("=A(1,2)") == "\"'=A(1,2)\"");
  CHECK(csv_cell("x;=A1") == "\"x;=A1\"");
  CHECK(csv_cell("-12.5") == "-12.5");
  CHECK(csv_cell("a=b") == "a=b");
}

TEST_CASE("Any finite number reads back exactly from CSV") {
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const auto value = std::bit_cast<double>(random());
    if (std::isfinite(value)) REQUIRE(std::strtod(csv_cell(value).c_str(), nullptr) == value);
  }
}

TEST_CASE("JSON keeps types and any text") {
  const std::string text = "=\"q\" \\ \n\x01 Цена </script>";
  const auto rows = nlohmann::json::parse(
      written(Format::json, {"i\"d", "n", "x"}, {{text, 7, 1e300}, {"bad \xFF", {}, NAN}}));
  REQUIRE(rows.size() == 2);
  CHECK(rows[0]["i\"d"] == text);
  CHECK(rows[0]["n"].is_number_integer());
  CHECK(rows[0]["x"] == 1e300);
  CHECK(rows[1]["i\"d"] == "bad \uFFFD");
  CHECK(rows[1]["n"].is_null());
  CHECK(rows[1]["x"].is_null());
  CHECK(written(Format::json, {"a"}, {}) == "[]\n");
}

TEST_CASE("Every format streams, and loses no row") {
  for (const Format format : {Format::table, Format::csv, Format::json}) {
    emmsp::report::StringSink sink;
    emmsp::report::RowWriter writer(sink, format, {"n"});
    writer.write({0});
    CHECK(sink.text.empty());
    for (int i = 1; i < 30'000; ++i) writer.write({i});
    CHECK_FALSE(sink.text.empty());
    writer.finish();
    CHECK(emmsp::test::split(sink.text, '\n').size() == (format == Format::json ? 30'002 : 30'001));
  }
}

TEST_CASE("Rows written in blocks come out as rows written one by one") {
  using emmsp::report::RowWriter;
  const auto write = [](std::size_t begin, std::size_t end, RowWriter& rows) {
    // The first blocks have no rows, as when the first series fail.
    for (std::size_t row = std::max<std::size_t>(begin, 70); row < end; ++row)
      rows.write({"a,\"" + std::to_string(row), row, row / 7.0});
  };
  const auto text_of = [&](Format format, std::size_t count, int threads) {
    emmsp::report::StringSink sink;
    RowWriter rows(sink, format, {"id", "n", "x"});
    for (int slice = 0; slice < 2; ++slice) {
      if (threads == 0) write(0, count, rows);
      if (threads > 0) rows.write_blocks({.count = threads, .task_bytes = 1000}, count, 1, write);
    }
    rows.finish();
    return sink.text;
  };
  for (const Format format : {Format::csv, Format::json, Format::table}) {
    for (const std::size_t count : {0, 60, 3000}) {
      for (const int threads : {1, 4})
        CHECK((text_of(format, count, threads) == text_of(format, count, 0)));
    }
  }
}

TEST_CASE("A write that fails behind the threads is still reported") {
  struct FullDisk final : emmsp::report::Sink {
    void write(std::string_view /*bytes*/) override { throw std::runtime_error("full"); }
  } sink;
  emmsp::report::RowWriter rows(sink, Format::csv, {"n"});
  rows.write_blocks(
      {.count = 2, .task_bytes = 100}, 50, 1,
      [](std::size_t begin, std::size_t /*end*/, auto& block) { block.write({begin}); });
  CHECK_THROWS_WITH(rows.finish(), "full");
}
