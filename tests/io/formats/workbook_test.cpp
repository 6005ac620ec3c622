// tests/python/test_workbooks.py has workbooks from real writers. These are written by hand.
#include <random>

#include "io/formats/archive.hpp"
#include "io/reading.hpp"
#include "io/side/events.hpp"
#include "io/side/future.hpp"

namespace emmsp::test {
namespace {

/// Rows with a line each and commas between the cells. A cell is a number, a number and its style
/// as in 45292@1, a whole <c> element, or else text.
std::string sheet(const std::string& lines, int first_row = 1, char first_column = 'A') {
  std::string xml;
  for (const std::string& line : split(lines, '\n')) {
    xml += fmt::format("<row r='{}'>", first_row);
    for (char column = first_column; const std::string& cell : split(line, ',')) {
      const std::string place = fmt::format("r='{}{}'", column++, first_row);
      const std::vector<std::string> number = split(cell + "@0", '@');
      if (cell.empty()) continue;
      xml += cell[0] == '<' ? "<c " + place + cell.substr(2)
             : number[0].find_first_not_of("-.0123456789E") == std::string::npos
                 ? fmt::format("<c {} s='{}'><v>{}</v></c>", place, number[1], number[0])
                 : fmt::format("<c {} t='inlineStr'><is><t>{}</t></is></c>", place, cell);
    }
    xml += "</row>";
    ++first_row;
  }
  return "<sheetData>" + xml + "</sheetData>";
}

/// Style 1 is Excel's usual date, 2 its time of day, and 3 has the given code.
Book book_of(const std::string& rows, const std::string& code = "0.0") {
  return {.first = rows,
          .styles = "<numFmts><numFmt numFmtId='164' formatCode='" + code +
                    "'/></numFmts><cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf/>"
                    "<xf numFmtId='14'/><xf numFmtId='20'/><xf numFmtId='164'/></cellXfs>"};
}

const std::string three_days = "ds,y\n45292@1,1\n45293@1,2.5\n45294@1,3";
const std::string from_three_days = "y: 1 2.5 3 > 2024-01-04";

}  // namespace

TEST_CASE("A sheet's titles, footers and place do not matter") {
  CHECK(outcome(book_of(sheet(three_days)).bytes()) == from_three_days);
  const std::string dressed =
      "Sales of tea\n\n" + three_days + ",,see,7\nTotal,6.5\n\nSource: till";
  CHECK(outcome(book_of(sheet(dressed, 4, 'C')).bytes()) == from_three_days);
  CHECK(outcome(book_of(sheet("id,2021,2022\ntea,4,5", 2, 'B')).bytes(), "layout=rows") ==
        "tea: 4 5 > 2023-01-01");
  const std::string unplaced =
      "<x:sheetData><x:row><x:c><x:v>4</x:v></x:c></x:row><x:row/><x:row><x:c><x:v>5</x:v></x:c>"
      "</x:row></x:sheetData>";
  CHECK(outcome(book_of(unplaced).bytes()) == "y: 4 _ 5 > 4");
}

TEST_CASE("Only a number format makes a date") {
  const std::string rows = sheet("a,y\n5000@3,1\n5001@3,2\n5002@3,3");
  for (const char* code :
       {"yyyy\\-mm\\-dd", "[$-409]mmm-yy;@", "d/m/yyyy h:mm AM/PM", "DD.MM.YYYY"})
    CHECK(outcome(book_of(rows, code).bytes(), "value=y") == "y: 1 2 3 > 1913-09-11");
  for (const char* code :
       {"General", "0 \"days\"", "[Red]0.00", "#,##0\\ \\m", "0.0E+00", "_(* 0_)"})
    CHECK(outcome(book_of(rows, code).bytes(), "value=a") == "a: 5000 5001 5002 > 4");
}

TEST_CASE("Both date systems, and times of day") {
  Book book = book_of(sheet(three_days));
  book.workbook += "<workbookPr date1904='1'/>";
  CHECK(outcome(book.bytes()) == "y: 1 2.5 3 > 2028-01-05");
  CHECK(outcome(book_of(sheet("ds,y\n58@1,1\n59@1,2\n61@1,3")).bytes()) == "y: 1 2 3 > 1900-03-02");
  const std::string hours = "y: 1 2 3 > 2024-01-01 03:00:00";
  CHECK(outcome(book_of(sheet("ds,y\n45292@1,1\n45292.0416666667@1,2\n45292.0833333333@1,3"))
                    .bytes()) == hours);
  CHECK(outcome(book_of(sheet("date,time,y\n45292@1,0@2,1\n45292@1,4.1666666666666664E-2@2,2\n"
                              "45292@1,8.3333333333333329E-2@2,3"))
                    .bytes()) == hours);
}

TEST_CASE("Shared strings, codes and decimal marks") {
  const auto id_of = [](const std::string& cell) {
    Book book = book_of(sheet("id,y\n" + cell + ",1\n" + cell + ",2"), "00000");
    book.strings =
        "<si><t>a, "
        "\"b\"&#10;c</t></si><si><r><t>東</t></r><r><t>京</t></r><rPh><t>とう</t></rPh></si>"
        "<si><t>_x0041__x005F_x0042_</t></si>";
    return load(book.bytes(), "id=id").series[0].id;
  };
  CHECK(id_of("<c t='s'><v>0</v></c>") == "a, \"b\" c");
  CHECK(id_of("<c t='s'><v>1</v></c>") == "東京");
  CHECK(id_of("<c t='s'><v>2</v></c>") == "A_x0042_");
  CHECK(id_of("123@3") == "00123");
  CHECK(id_of("1.1000000000000001") == "1.1");
  CHECK(id_of("<c t='b'><v>1</v></c>") == "TRUE");
  Book mixed = book_of(sheet("y\n1.234\n987\n<c t='s'><v>0</v></c>"));
  mixed.strings = "<si><t>2,5</t></si>";
  CHECK(outcome(mixed.bytes(), "decimal=,") == "y: 1.234 987 2.5 > 4");
}

TEST_CASE("Formulas give their saved values, and errors name their row") {
  const auto with = [](const std::string& cell) {
    return book_of(sheet("ds,y\n45292@1,1\n45293@1," + cell + "\n45294@1,3"));
  };
  CHECK(outcome(with("<c><f>B2+1.5</f><v>2.5</v></c>").bytes()) == from_three_days);
  for (const char* gap : {"<c t='e'><f>NA()</f><v>#N/A</v></c>", "<c t='str'><f>C1</f><v/></c>"})
    CHECK(outcome(with(gap).bytes()) == "y: 1 _ 3 > 2024-01-04");
  check_has(refusal(with("<c t='e'><v>#DIV/0!</v></c>").bytes()),
            {"cell B3 of sheet 'Sales'", "#DIV/0!"});
  check_has(refusal(with("<c><f>B2</f><v/></c>").bytes()), {"cell B3", "recalculate"});
  Book zero = with("<c><f>B2-1</f><v>0</v></c>");
  CHECK(outcome(zero.bytes()) == "y: 1 0 3 > 2024-01-04");
  zero.workbook += "<calcPr fullCalcOnLoad='1'/>";
  check_has(refusal(zero.bytes()), {"cell B3", "recalculate"});
  CHECK(outcome(book_of(sheet(three_days + "\nTotal,<c><f>SUM(B2:B4)</f></c>")).bytes()) ==
        from_three_days);
}

TEST_CASE("Messages name the sheet, and the row or the cell") {
  const auto at_c4 = [](const std::string& rows) { return book_of(sheet(rows, 4, 'C')).bytes(); };
  check_has(refusal(at_c4("ds,y\n45292@1,1\n45293@1,x\n45294@1,3")), {"cell D6 of sheet 'Sales'"});
  check_has(refusal(at_c4("ds,y\n45292@1,1\n45292@1,2\n45293@1,3\n45293@1,3")),
            {"row 6 of sheet 'Sales': ", "also on row 5"});
  check_has(notes_on(at_c4(three_days + "\nTotal,6.5")), {"on row 8 of sheet 'Sales'"});
  check_has(refusal(at_c4("Month,2022,2023\nJan,1,3\nFeb,1,x4\nMar,1,2")), {"cell E6 of"});
  check_has(refusal(at_c4("Row Labels,y\n2023,9\nOct,1\nNov,x\nDec,5\n2024,2\nJan,2")),
            {"cell D7 of"});
  const std::string across = ",,2023,,2024\nshop,item,Nov,Dec,Jan\na,tea,1,2,3\n,milk,4,x,6";
  check_has(load(at_c4(across), "layout=rows").series[1].error.text(), {"cell F7 of"});
}

TEST_CASE("A cell that is merged downwards stands in each of its rows") {
  const Book book = book_of(
      sheet("Sales by shop\nshop,ds,y\n7,45292@1,1\n,45293@1,2\nsouth,45292@1,3\n,45293@1,4") +
      "<mergeCells><mergeCell ref='A5:A6'/><mergeCell ref='A1:C1'/><mergeCell ref='A3:A4'/>"
      "</mergeCells>");
  CHECK(outcome(book.bytes(), "id=shop") == "7: 1 2 > 2024-01-03 | south: 3 4 > 2024-01-03");
}

TEST_CASE("The sheet is the one that is named, or the only visible one with data") {
  Book book = book_of(sheet("Read me\nThe figures are in kg"));
  book.second = sheet(three_days);
  book.workbook = "<sheets><sheet name='Old' r:id='s1'/><sheet name='New' r:id='s2'/></sheets>";
  CHECK(outcome(book.bytes()) == from_three_days);
  book.first = sheet("y\n7\n8");
  check_has(refusal(book.bytes()), {"several sheets", "'Old', 'New'", "--sheet"});
  check_has(refusal(book.bytes(), "sheet=Now"), {"no sheet 'Now'", "'Old', 'New'"});
  book.workbook.insert(book.workbook.find("name='Old'"), "state='hidden' ");
  CHECK(outcome(book.bytes()) == from_three_days);
  CHECK(outcome(book.bytes(), "sheet=old") == "y: 7 8 > 3");
}

TEST_CASE("Side files may be workbooks") {
  const Sandbox place;
  place.write("events.xlsx", book_of(sheet("date,name\n45292@1,New Year")).bytes());
  const io::EventList list =
      io::read_events(place.path("events.xlsx"), options_from("sheet=Other"));
  REQUIRE(list.events.size() == 1);
  CHECK(list.events[0].name == "New Year");
  CHECK(list.events[0].day.time_since_epoch().count() == new_year / day);
  place.write("future.xlsx", book_of(sheet(three_days)).bytes());
  CHECK(joined(io::read_future(place.path("future.xlsx"), {}).columns.values[0].rows) == "1 2.5 3");
}

TEST_CASE("What is no readable workbook is named") {
  std::string compound = "\xd0\xcf\x11\xe0" + std::string(1020, '\1');
  check_has(refusal(compound), {".xls format", "save it as .xlsx"});
  check_has(refusal(compound + encode("EncryptedPackage", "UTF-16LE")), {"encrypted", "password"});
  check_has(refusal(zip({{"content.xml", ""}})), {"OpenDocument"});
  check_has(refusal(zip({{"a.csv", "1"}})), {"ZIP archive", "unpack"});
  check_has(refusal(book_of("").bytes()), {"sheet 'Sales' is empty"});
  const std::string whole = book_of(sheet(three_days)).bytes();
  check_has(refusal(whole.substr(0, whole.size() - 30)), {"damaged"});
  std::string changed = whole;
  changed[changed.find("2.5")] = '7';
  check_has(refusal(changed), {"damaged"});
  Parts parts = book_of(sheet(three_days)).parts();
  parts["xl/sheets/1.xml"].insert(0, "<!DOCTYPE a [<!ENTITY b 'c'>]>");
  check_has(refusal(zip(parts)), {"damaged"});
}

TEST_CASE("A workbook that grows past the limit is refused") {
  Book book{.strings = "<si><t>" + std::string(100'000, 'a') + "</t></si>"};
  for (int i = 0; i < 500; ++i) book.first += "<row><c t='s'><v>0</v></c></row>";
  check_has(refusal(book.bytes()), {"200 times its size"});
}

TEST_CASE("A random table reads the same from a sheet as from CSV") {
  std::mt19937 random(3);
  for (int round = 0; round < 20; ++round) {
    std::string cells = "id,ds,y\n", csv = cells;
    const int first = 61 + static_cast<int>(random() % 60'000);
    for (int row = 0; row < 24; ++row) {
      const int serial = first + row / 2;
      const std::string value =
          row > 3 && random() % 9 == 0 ? "" : fmt::format("{}", random() % 99'999 / 1e3);
      cells += fmt::format("s{},{}@1,{}\n", row % 2, serial, value);
      csv += fmt::format("s{},{},{}\n", row % 2, spell((serial - 25'569) * day, "%Y-%m-%d"), value);
    }
    const Book book = book_of(sheet(cells, 1 + round, static_cast<char>('A' + round)));
    CHECK(outcome(book.bytes()) == outcome(csv));
  }
}

}  // namespace emmsp::test
