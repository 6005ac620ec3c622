#include <cmath>
#include <random>

#include "report/rows.hpp"
#include "report/text.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

namespace {

using TableRows = std::vector<std::vector<emmsp::report::Cell>>;

struct Screen : emmsp::report::Sink {
  void write(std::string_view bytes) override { text += bytes; }
  [[nodiscard]] int line_width() const override { return width; }

  std::string text;
  int width = 0;
};

std::string table_of(const std::vector<std::string>& columns, const TableRows& rows,
                     int width = 0) {
  Screen screen;
  screen.width = width;
  emmsp::report::RowWriter writer(screen, emmsp::report::Format::table, columns);
  for (const auto& row : rows) writer.write(row);
  writer.finish();
  return screen.text;
}

}  // namespace

TEST_CASE("A table lines up decimal points and wide characters") {
  CHECK(table_of({"id", "value", "note"},
                 {{"Цена", 123.46, "x"}, {"東京都", 1.0 / 3, {}}, {"\x1b[m", 7, "y"}}) ==
        "id         value  note\n"
        "Цена    123.5     x\n"
        "東京都    0.3333\n"
        "\\x1b[m    7       y\n");
}

TEST_CASE("A table rounds to four digits, but keeps whole ones and tells close numbers apart") {
  const auto shown = [](double a, double b) {
    return emmsp::test::split(table_of({"a", "b"}, {{a, b}}), '\n').at(1);
  };
  CHECK(shown(1234567.89, 12.50001) == "1234568  12.50");
  CHECK(shown(0.5, -0.0) == "0.5  0");
  CHECK(shown(1.23456e-7, -1.23456e20) == "1.235e-07  -1.235e+20");
  CHECK(shown(1000.01234, 1000.05678) == "1000.012  1000.057");
}

TEST_CASE("A table that is too wide wraps its headings, then its texts, then comes in parts") {
  const std::vector<std::string> columns{"id", "ds", "emmsp-lo-80", "emmsp-hi-80"};
  CHECK(table_of(columns, {{"a", 1, 2, 3}}, 30) ==
        "id  ds  emmsp-  emmsp-\n"
        "         lo-80   hi-80\n"
        "a    1       2       3\n");
  CHECK(table_of({"key", "value"}, {{"repairs", "filled 3 missing points from earlier values"}},
                 36) ==
        "key      value\n"
        "repairs  filled 3 missing points\n"
        "         from earlier values\n");
  CHECK(table_of(columns, {{"a", 1, 2, 3}}, 20) ==
        "id  ds  emmsp-\n"
        "         lo-80\n"
        "a    1       2\n"
        "\n"
        "id  ds  emmsp-\n"
        "         hi-80\n"
        "a    1       3\n");
}

TEST_CASE("Any table fits any terminal, and loses no number and no letter of a name") {
  std::mt19937 random(3);
  for (int width = 24; width < 130; ++width) {
    std::string id;
    const std::size_t letters = 1 + random() % 90;
    for (std::size_t i = 0; i < letters; ++i) id += random() % 2 == 0 ? "Q" : "東Q";
    std::vector<std::string> columns{"unique_id", "ds"};
    std::vector<emmsp::report::Cell> row{id, "2024-01-01 00:00:00+01:00"};
    for (int i = 0, count = static_cast<int>(random() % 12); i < count; ++i) {
      columns.push_back("emmsp-q-" + std::to_string(i));
      row.emplace_back(777'000 + i);
    }
    const std::string text = table_of(columns, {row}, width);
    INFO(width << "\n" << text);
    for (const auto& line : emmsp::test::split(text, '\n'))
      REQUIRE(emmsp::report::display_width(line) <= width);
    for (std::size_t i = 2; i < row.size(); ++i)
      CHECK(emmsp::test::has(text, std::to_string(row[i].integer)));
    const auto shown = static_cast<std::size_t>(std::count(text.begin(), text.end(), 'Q'));
    CHECK((shown >= letters && shown % letters == 0));
  }
}
