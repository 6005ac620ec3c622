// The stages from bytes to records.
#include <array>
#include <filesystem>
#include <fstream>
#include <functional>

#include "io/reading.hpp"
#include "io/text/records.hpp"

namespace emmsp::test {
namespace {

/// Each record as "line:cell|cell".
std::string records_of(const std::string& text, char separator = ',') {
  io::ByteSource source(io::Origin("in.csv"), text);
  io::Records records({&source, "", separator});
  std::string all;
  while (records.next()) {
    all += fmt::format("{}:", records.line());
    for (const std::string_view cell : records.cells()) all.append(cell).append("|");
    all += ' ';
  }
  return all;
}

std::string repeated(const std::string& line, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += line;
  return text;
}

/// Reads a file's first record, calls `meanwhile`, and reads on. Gives the last cell or the error.
std::string last_cell_after(const std::function<void(const std::string& path)>& meanwhile) {
  const Sandbox box;
  const std::string path = box.path("in.csv");
  box.write("in.csv", repeated("old\n", 100'000));
  std::filesystem::last_write_time(path,
                                   std::filesystem::last_write_time(path) - std::chrono::hours(1));
  io::ByteSource source(path);
  io::Records records({&source, "", ','});
  REQUIRE(records.next());
  meanwhile(path);
  std::string last;
  try {
    while (records.next()) last = records.cells()[0];
  } catch (const Error& error) {
    return error.what();
  }
  return last;
}

}  // namespace

TEST_CASE("records follow quotes and any line end") {
  CHECK(records_of("a,b\r\nc,d\re,\n\nf\r\r\ng") == "1:a|b| 2:c|d| 3:e|| 4: 5:f| 6:g| ");
  CHECK(records_of("\"a,\"\"b\"\"\", \"c\nd\" ,5\" pipe\nx") == "1:a,\"b\"|c\nd|5\" pipe| 3:x| ");
  CHECK(records_of(" a \t b  \"c d\"\n", ' ') == "1:a|b|c d| ");
  CHECK(records_of("\t a\t\tb\n", '\t') == "1:|a||b| ");
  check_has(refusal("y\n1\n\"2\n3\n"), {"line 3", "never closes"});
}

TEST_CASE("records do not depend on where a piece of the file ends") {
  for (std::size_t pad = 65'520; pad < 65'540; ++pad) {
    const std::string filler(pad, 'x');
    REQUIRE(records_of(filler + "\r\n\"é\"\"\",€\r\n1") == "1:" + filler + "| 2:é\"|€| 3:1| ");
  }
}

TEST_CASE("every encoding gives the same series") {
  const std::string russian = "Дата;Цена\n01.01.2024;1 239,5\n02.01.2024;1\u00a0240\n";
  const std::string expected = "Цена: 1239.5 1240 > 2024-01-03";
  for (const char* encoding : {"UTF-8", "UTF-16LE", "UTF-16BE"}) {
    CHECK(outcome(encode(russian, encoding), "value=цена") == expected);
    CHECK(outcome(encode("\ufeff" + russian, encoding), "value=Цена") == expected);
  }
  CHECK(outcome(encode(russian, "WINDOWS-1251"), "value=Цена") == expected);
  CHECK(outcome(encode(russian, "KOI8-R"), "encoding=koi8-r") == expected);
  CHECK(outcome(encode("Größe °C\n5 €\n6 €\n", "WINDOWS-1252")) == "Größe °C: 5 6 > 3");
  check_has(notes_on(encode(russian, "WINDOWS-1251")), {"Windows-1251", "--encoding"});
}

TEST_CASE("a code page is detected, and named in a note") {
  for (const auto& [encoding, header, id] :
       {std::array{"Windows-1250", "miasto,data,sprzedaż", "Łódź"},
        {"CP932", "店舗,日付,売上", "東京①"},
        {"GB18030", "城市,日期,销量", "北京"},
        {"Windows-1252", "by,dato,salg", "København"},
        {"Windows-1251", "город,дата,продажи", "Омск"}}) {
    const std::string text =
        encode(header + ('\n' + rows(id + std::string(",%F,{0}"), 20, day)), encoding);
    CHECK(load(text, "id=1").series.at(0).id == id);
    check_has(notes_on(text, "id=1"), {encoding, "--encoding"});
  }
  check_has(refusal(encode("日時,気温\n2024-01-01,1\n", "cp932"), "encoding=utf-8"),
            {"line 1", "not valid UTF-8", "--encoding"});
}

TEST_CASE("a few words are Western unless that garbles them") {
  for (const auto& [encoding, first, second] : {std::array{"Windows-1252", "Köln", "Liège"},
                                                {"Windows-1252", "Café latte", "Tea ½ price"},
                                                {"Windows-1252", "Škoda", "Seat"},
                                                {"CP932", "東京", "大阪"},
                                                {"Windows-1250", "Łódź", "Kraków"},
                                                {"Windows-1250", "Gdańsk", "Poznań"},
                                                {"Windows-1250", "Příbram", "Třebíč"},
                                                {"Windows-1254", "İstanbul", "İzmir"}}) {
    const std::string text = "store,date,y\n" + rows(first + std::string(",%F,{0}"), 30, day) +
                             rows(second + std::string(",%F,{0}"), 30, day);
    const io::Data data = load(encode(text, encoding), "id=store");
    CHECK(data.series.at(0).id == first);
    CHECK(data.series.at(1).id == second);
  }
}

TEST_CASE("an encoding may be spelled as in Python") {
  for (const auto& [python, name] : {std::pair{"latin-1", "LATIN1"},
                                     {"latin_1", "LATIN1"},
                                     {"utf_8_sig", "UTF-8"},
                                     {"utf-16-le", "UTF-16LE"},
                                     {"iso8859_15", "ISO-8859-15"},
                                     {"mac_roman", "MACINTOSH"},
                                     {"cp1250", "CP1250"},
                                     {"euc_jp", "EUC-JP"},
                                     {"ISO_8859-1", "LATIN1"}}) {
    CHECK(outcome(encode("Café\n1\n2\n", name), std::string("encoding=") + python) ==
          "Café: 1 2 > 3");
  }
  CHECK(outcome(encode("売上\n1\n2\n", "CP932"), "encoding=shift_jis") == "売上: 1 2 > 3");
}

TEST_CASE("rows between two lone quotes do not vanish") {
  const auto with_dittos = [](int apart) {
    return "ds,y,note\n" + rows("%F,1,ok", 5, day) + "2024-01-06,1,\"\n" +
           rows("%F,1,ok", apart, day, new_year + 6 * day) +
           rows("%F,1,\"", 1, day, new_year + (6 + apart) * day) +
           rows("%F,1,ok", 5, day, new_year + (7 + apart) * day);
  };
  check_has(refusal(with_dittos(35)), {"line 7", "closes on line 43", "look like rows"});
  check_has(refusal(with_dittos(0)), {"line 7", "closes on line 8"});
  check_has(refusal("Sales\n" + with_dittos(35)), {"line 8", "look like rows"});
  check_has(refusal("y\n1\n\"\n3\n4\n\"\n6\n"), {"line 3", "look like rows"});
  CHECK(
      outcome("ds,y,address\n2024-01-01,1,\"Flat 2\n12, 5, High St\"\n2024-01-02,2,\"a\n\nb\"\n") ==
      "y: 1 2 > 2024-01-03");
}

TEST_CASE("a code page may first show far into a file") {
  const std::string text = "id,y\n" + rows("a,{0}", 30'000) + "Москва,1\n";
  CHECK(load(encode(text, "WINDOWS-1251")).series.at(1).id == "Москва");
  check_has(refusal("\ufeffy\n" + rows("{0}", 30'000) + "\xff\n"),
            {"line 30002", "UTF-8", "--encoding"});
}

TEST_CASE("gzip is unpacked, and damage is named") {
  CHECK(outcome(gzip("y\n1\n2\n") + gzip("3\n")) == "y: 1 2 3 > 4");
  const std::string packed = gzip(rows("%F %T,{0}", 500));
  check_has(refusal(packed.substr(0, packed.size() - 6)), {"cut short"});
}

TEST_CASE("files that are no table are named") {
  check_has(refusal(""), {"in.csv", "empty"});
  check_has(refusal("PK\x03\x04...."), {"workbook", "damaged"});
  check_has(refusal(std::string(5000, '\0')), {"not a text file"});
  check_has(refusal("[{\"y\": 1}]"), {"JSON"});
  check_has(refusal("ds,y\n"), {"no rows"});
  CHECK_THROWS_AS(io::read("/no/such/file.csv"), Error);
}

TEST_CASE("a pipe is read whole, past what is kept in memory") {
  const Sandbox box;
  // The last row settles the decimal mark, so the pipe's text is needed twice.
  const std::string path = box.path("in.csv");
  std::string text = "note;y\n";
  for (int i = 0; i < 50'000; ++i) text += std::string(200, 'x') + ";1.250\n";
  box.write("in.csv", text + "x;0,5\n");
  std::FILE* const pipe = popen(("cat '" + path + "'").c_str(), "r");
  const io::Data data = io::read(fmt::format("/dev/fd/{}", fileno(pipe)));
  pclose(pipe);
  REQUIRE(data.series.at(0).values.size() == 50'001);
  CHECK(data.series[0].values.front() == 1250);
  CHECK(data.series[0].values.back() == 0.5);
}

TEST_CASE("a file that is written to while it is read is refused") {
  for (const int count : {100'000, 150'000, 50'000}) {
    check_has(last_cell_after([&](auto& path) { std::ofstream(path) << repeated("new\n", count); }),
              {"in.csv: it changed while it was being read"});
  }
  const auto keeping_its_time = [](const std::string& path) {
    const auto modified = std::filesystem::last_write_time(path);
    struct stat before {
    }, now{};
    REQUIRE(stat(path.c_str(), &before) == 0);
    do {  // Until the file system's clock has ticked.
      std::ofstream(path) << repeated("new\n", 100'000);
      std::filesystem::last_write_time(path, modified);
      REQUIRE(stat(path.c_str(), &now) == 0);
    } while (now.st_ctim.tv_sec == before.st_ctim.tv_sec &&
             now.st_ctim.tv_nsec == before.st_ctim.tv_nsec);
  };
  check_has(last_cell_after(keeping_its_time), {"it changed"});
}

TEST_CASE("a file that is replaced or deleted while it is read is read as it was") {
  const auto replace = [](const std::string& path) {
    std::ofstream(path + ".new") << "new\n";
    std::filesystem::rename(path + ".new", path);
  };
  CHECK(last_cell_after(replace) == "old");
  CHECK(last_cell_after([](auto& path) { std::filesystem::remove(path); }) == "old");
}

TEST_CASE("padding around gzip members loses none of them") {
  const std::string first = gzip("y\n1\n2\n"), second = gzip("3\n");
  for (const std::string& padding :
       {std::string(1, '\0'), std::string(512, '\0'), std::string(200'000, '\0'),
        std::string(65'536 - first.size(), '\0'), std::string("\n"), std::string("\r\n")}) {
    CAPTURE(padding.size());
    const std::string padded = first + padding;
    CHECK(outcome(padded + second) == "y: 1 2 3 > 4");
    CHECK(outcome((padded + second).append(padding)) == "y: 1 2 3 > 4");
    check_has(refusal(padded + "3\n4\n"), {"damaged"});
    check_has(refusal(padded + second.substr(0, 1)), {"cut short"});
  }
}

TEST_CASE("the last letter is read in code pages that wait for an accent") {
  for (const auto& [encoding, word] :
       {std::pair{"WINDOWS-1255", "שלום"}, {"WINDOWS-1258", "Ha Noi"}, {"TCVN5712-1", "Hue"}}) {
    // The file may also end at, or just after, the end of a piece that is decoded at once.
    for (const std::size_t size : {20, 65'535, 65'536, 65'537, 131'072}) {
      const std::string last = encode(word, encoding);
      io::ByteSource source(io::Origin("in.csv"), std::string(size - last.size(), '\n') + last);
      io::Text text(source, encoding);
      std::string all;
      while (text.read(all)) {
      }
      CAPTURE(encoding, size);
      CHECK(all.substr(size - last.size()) == word);
    }
  }
  CHECK(outcome(encode("y,id\n1,שלום\n2,שלום", "WINDOWS-1255"), "encoding=windows-1255") ==
        "שלום: 1 2 > 3");
  CHECK(outcome(encode("y\n1\n25", "WINDOWS-1258"), "encoding=windows-1258") == "y: 1 25 > 3");
}

}  // namespace emmsp::test
