#include <algorithm>

#include "io/reading.hpp"
#include "io/side/future.hpp"

namespace emmsp::test {
namespace {

/// The names of the id's columns, and then each value that is not missing, sorted.
std::string side_cells(const std::string& text, const std::string& flags, io::SideFile side) {
  const Sandbox place;
  place.write("side.csv", text);
  const io::Future file = io::read_future(place.path("side.csv"), options_from(flags), side);
  std::vector<std::string> cells;
  for (const auto& [id, group] : file.groups) {
    for (const std::size_t row : group.rows) {
      for (const grid::NumberColumn& column : file.columns.values) {
        if (std::isnan(column.rows[row])) continue;
        std::string& cell = cells.emplace_back();
        for (const std::string& part : id) cell += part + ' ';
        cell += fmt::format("{} {}={};", calendar::to_text(file.columns.times[row]).substr(0, 7),
                            side == io::SideFile::budget ? "" : column.name, column.rows[row]);
      }
    }
  }
  std::ranges::sort(cells);
  std::string all;
  for (const std::string& cell : cells) all += cell;
  return all;
}

}  // namespace

TEST_CASE("A budget may be a pivot") {
  const std::string rows = "a,1,2,3\nb,4,,4\nGrand Total,5,2,7\n";
  for (const std::string& text : std::vector<std::string>{
           "shop,2024-01,2024-02,Total\n" + rows, ",2024\nRow Labels,Jan,Feb,Grand Total\n" + rows,
           "Year,2024\n\nSum of Budget,Column Labels\nRow Labels,Jan,Feb,Grand Total\n" + rows,
           "shop,Year,Jan,Feb\na,2024,1,2\nb,2024,4,\n",
           "Row Labels,a,b,Grand Total\n2024,3,4,7\nJan,1,4,5\nFeb,2,,2\nGrand Total,3,4,7\n"}) {
    CAPTURE(text);
    CHECK(side_cells(text, "id=shop", io::SideFile::budget) ==
          "a 2024-01 =1;a 2024-02 =2;b 2024-01 =4;");
  }
  CHECK(side_cells("shop,2024\na,9\nb,8\n", "id=shop", io::SideFile::budget) ==
        "a 2024-01 =9;b 2024-01 =8;");
  CHECK_THROWS_AS(side_cells("shop,Jan,Feb\na,1,2\n", "id=shop", io::SideFile::budget), Error);
}

TEST_CASE("Coming values may be a pivot") {
  const auto cells = [](const std::string& text, const std::string& flags) {
    return side_cells(text, flags, io::SideFile::factors);
  };
  const std::string both = "2024-01 price=2;2024-01 promo=1;2024-02 price=5;2024-02 promo=0;";
  CHECK(cells(",2024-01,2024-02\nprice,2,5\npromo,1,0\n", "id=shop") == both);
  CHECK(cells("Row Labels,Average of price,Sum of promo\n2024,3.5,1\nJan,2,1\nFeb,5,0\n", "") ==
        both);
  const std::string prices = "a 2024-01 price=2;a 2024-02 price=5;";
  CHECK(cells("shop,2024-01,2024-02\na,2,5\n", "id=shop exog=price") == prices);
  CHECK(cells("shop,factor,2024-01,2024-02\na,price,2,5\n", "id=shop") == prices);
  CHECK(cells("Sum of price,Column Labels\nRow Labels,2024-01,2024-02\na,2,5\n", "id=shop") ==
        prices);
  // Values that look like years do not make a row a header.
  CHECK(cells("shop,ds,price\na,2024-01,2000\na,2024-02,2001\n", "id=shop") ==
        "a 2024-01 price=2000;a 2024-02 price=2001;");
}

}  // namespace emmsp::test
