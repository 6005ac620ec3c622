#include <cstdlib>
#include <random>

#include "io/reading.hpp"
#include "io/text/number.hpp"

namespace emmsp::test {

TEST_CASE("a number is read in each of its spellings") {
  for (const char* text :
       {"-1234.5", "-1,234.5", "\u22121 234.5", "-1'234.50", "-1.2345e3", "-12345E-1", "-$1,234.5",
        "$-1234.5", "($1,234.50)", "1234.5-", "-1234.5%", "-1234.5 EUR", "CHF -1\u2019234.5"}) {
    CAPTURE(text);
    CHECK(io::parse_number(text, '.').value() == -1234.5);
  }
  for (const char* text : {"1234,5", "1.234,5", "1 234,5", "1\u00a0234,5", "1\u202f234,50\u00a0€",
                           "+1,2345E+03", "1 234,5 руб."}) {
    CAPTURE(text);
    CHECK(io::parse_number(text, ',').value() == 1234.5);
  }
  CHECK(io::parse_number("12,34,567.5", '.').value() == 1234567.5);
  CHECK(io::parse_number(",5", ',').value() == 0.5);
  CHECK(io::parse_number("1e-999", '.').value() == 0);
}

TEST_CASE("text that is no number is refused") {
  for (const char* text : {"about 3", "3 or so", "1,5", "1,23,4", "0,123", "1.2.3", "--1", "1e",
                           "0x10", "1.2M", "<1", "$", "1 2", "2024-01", "nan1"}) {
    CAPTURE(text);
    CHECK_FALSE(io::parse_number(text, '.').has_value());
  }
}

TEST_CASE("missing values keep their place") {
  for (const char* token :
       {"", "NA", "NaN", "null", "-", ".", "?", "#N/A", "n/a", "inf", "-Infinity", "1e999"}) {
    CAPTURE(token);
    CHECK(outcome(fmt::format("ds,y\n2024-01-01,1\n2024-01-02,{}\n2024-01-03,3\n", token)) ==
          "y: 1 _ 3 > 2024-01-04");
  }
  CHECK(outcome("y\n1\n\"\"\n3\n\n5\n6\n7\n\n") == "y: 1 _ 3 _ 5 6 7 > 8");
  CHECK(outcome("y\n1\n\n2\n\n3\n\n") == "y: 1 2 3 > 4");
  CHECK(outcome("y\nNA\nNA\n3\n4\nNA\n") == "y: 3 4 > 5");
  CHECK(outcome("a;y\nx;1,5\nx;-200,0\nx;gone\nx;4\n", "na=-200 na=gone") == "y: 1.5 _ _ 4 > 5");
  check_has(notes_on("y\nNA\n2\n3\n"), {"1 row with no value at the start"});
  check_has(notes_on("y\n1\nNA\nNA\n4\n"), {"2 missing points", "first at 2"});
}

TEST_CASE("other text among numbers is an error with its line") {
  check_has(refusal("ds,y\n2024-01-01,about 3\n2024-01-02,4\n2024-01-03,4\n"),
            {"in.csv: line 2", "'about 3'", "--na"});
  check_has(refusal("load\nabout 3\n4\n5\n6\n"), {"line 2", "about 3"});
  check_has(refusal("y\n4\nabout 3 min\n6\n"), {"line 3"});
  check_has(refusal("4\n5\n6\nabout 3\n"), {"line 4", "about 3"});
  check_has(refusal("y\n4\n#DIV/0!\n6\n"), {"line 3"});
  check_has(refusal("y\n#DIV/0!\n4\n6\n"), {"line 2"});
  check_has(refusal("ds,y\n" + rows("%F %T,{0}", 3000) + "2025-01-01 00:00:00,oops\n"),
            {"line 3002", "oops"});
}

TEST_CASE("a column has one decimal mark") {
  check_has(refusal("a;y\nx;1,5\nx;2,5\nx;3.5\n"), {"line 4", "decimal comma"});
  CHECK(outcome("a;y\nx;1.234\nx;2,5\n") == "y: 1234 2.5 > 3");
  CHECK(outcome("a;y\n0,5;1.234\n0,6;1.235\n") == "y: 1234 1235 > 3");
  CHECK(outcome("a,y\nx,1.234\nx,1.235\n") == "y: 1.234 1.235 > 3");
  CHECK(notes_on("y\n1.234\n1.235\n").empty());
}

TEST_CASE("a mark that nothing settles is named") {
  const std::string german = "Datum;Wert\n01.01.2024;41.250\n02.01.2024;41.300\n";
  check_has(refusal(german), {"line 2", "41.250", "--decimal"});
  CHECK(outcome(german, "decimal=,") == "Wert: 41250 41300 > 2024-01-03");
  check_has(refusal("a;y\nx;2.949\nx;1.872\n"), {"line 2", "2.949", "--decimal"});
  check_has(refusal("y\n987\n1,234\n"), {"line 3", "--decimal"});
  check_has(notes_on("a,y\nx,\"1,234\"\nx,987\n"), {"as 1234", "--decimal ,"});
}

TEST_CASE("a unit may follow each number") {
  for (const char* unit : {" kWh", "kWh", " m³/h", "m3", "\u00a0Stk.", " req/s", " 円"}) {
    CAPTURE(unit);
    CHECK(outcome("ds,y\n" + rows(std::string("%F %T,{0}") + unit, 3)) ==
          "y: 1 2 3 > 2024-01-01 03:00:00");
    CHECK(outcome("load\n" + rows(std::string("{0}") + unit, 3)) == "load: 1 2 3 > 4");
  }
  CHECK(outcome("a;y\nx;-1,5 t\nx;NA\nx;0\nx;1.200,5 t\n") == "y: -1.5 _ 0 1200.5 > 5");
  CHECK(outcome("id,2020,2021\na,1 t,2 t\nb,3 t,4 t\n", "layout=rows") ==
        "a: 1 2 > 2022-01-01 | b: 3 4 > 2022-01-01");
  // A size is no second column of values.
  CHECK(outcome("ds,size,sold\n" + rows("%F,500 ml,7", 10, day)) ==
        "sold: 7 7 7 7 7 7 7 7 7 7 > 2024-01-11");
}

TEST_CASE("units that differ are converted or refused") {
  CHECK(outcome("y\n998 W\n1.5 kW\n997 W\n") == "y: 998 1500 997 > 4");
  CHECK(outcome("ds,y\n1,2 MiB\n2,512 KiB\n3,3 MiB\n") == "y: 2 0.5 3 > 4");
  check_has(notes_on("y\n998 W\n1.5 kW\n997 W\n"), {"'kW' were converted to 'W'"});
  check_has(refusal("ds,y\n" + rows("%F,5 kg", 3000, day) + "2040-01-01,5 lb\n"),
            {"line 3002", "'5 lb'", "not in 'kg'"});
  check_has(refusal("ds,y\n1,1.2K\n2,950\n3,1.1K\n"), {"line 3", "'950'", "not in 'K'"});
}

TEST_CASE("a dash that a spreadsheet padded is 0, and any other is missing") {
  const auto with_middle = [](const char* row) {
    return outcome(fmt::format("ds,y\n2024-01-01,\" 1,306.00 \"\n{}\n2024-01-03, 3.00 \n", row));
  };
  for (const char* row :
       {"2024-01-02, -   ", "2024-01-02,\" -   \"", "2024-01-02, - ", "2024-01-02,-   "})
    CHECK(with_middle(row) == "y: 1306 0 3 > 2024-01-04");
  for (const char* row :
       {"2024-01-02,-", "2024-01-02, -", "2024-01-02 , -   ", "2024-01-02,-     "})
    CHECK(with_middle(row) == "y: 1306 _ 3 > 2024-01-04");
  CHECK(outcome("y\n -   \n 5 \n -   \n") == "y: 0 5 0 > 4");
  CHECK(outcome("sales,note\n1, - \n2, - \n") == "sales: 1 2 > 3");
  CHECK(outcome("y\n 4 \n -   \n 5 \n", "na=-") == "y: 4 _ 5 > 4");
}

TEST_CASE("a number too large for a double is missing, and one too small is 0") {
  const auto between_others = [](const std::string& cell) {
    return outcome("ds;y\n2024-01-01;1\n2024-01-02;" + cell + "\n2024-01-03;3\n");
  };
  const std::string zeros(350, '0');
  for (const std::string& huge : std::vector<std::string>{
           "10.5e999", "0.5e999", "-0.5E+999", "10,5e999", "$10.5e999", "0.001e312",
           "1e99999999999999999999", "1" + zeros, "1" + zeros + "e-5"}) {
    CAPTURE(huge);
    CHECK(between_others(huge) == "y: 1 _ 3 > 2024-01-04");
  }
  for (const std::string& tiny :
       std::vector<std::string>{"10.5e-999", "0,5e-999", "1e-99999999999999999999",
                                "." + zeros + "1", "000." + zeros + "1e5", "0e999"}) {
    CAPTURE(tiny);
    CHECK(between_others(tiny) == "y: 1 0 3 > 2024-01-04");
  }
}

TEST_CASE("short and long decimals are rounded as strtod rounds them") {
  std::mt19937 random(9);
  for (int i = 0; i < 20'000; ++i) {
    std::string text = random() % 2 == 0 ? "-" : "";
    const std::size_t digits = 1 + random() % 19, whole = 1 + random() % digits;
    for (std::size_t at = 0; at < digits; ++at)
      text.append(at == whole ? "." : "").push_back(static_cast<char>('0' + random() % 10));
    const double expected = std::strtod(text.c_str(), nullptr);
    std::string with_comma = text;
    std::ranges::replace(with_comma, '.', ',');
    CAPTURE(text);
    REQUIRE(
        (io::parse_number(text, '.') == expected && io::parse_number(with_comma, ',') == expected));
  }
}

}  // namespace emmsp::test
