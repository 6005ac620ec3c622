// However a file is cut into chunks and shared among threads, the outcome is the same.
#include <array>
#include <random>

#include "io/reading.hpp"
#include "io/text/records.hpp"

namespace emmsp::test {
namespace {

std::string account_of(const io::Data& data) {
  std::string all;
  for (const io::Fact& fact : data.facts) all += fact.key + '=' + fact.value + '\n';
  for (const emmsp::Message& note : data.notes) all += note.text() + '\n';
  for (std::size_t i = 0; i < data.series.size(); ++i) {
    const grid::TimedSeries& series = data.series[i];
    all += fmt::format("{}: {} from {} {}\n", series.id, joined(series.values),
                       series.timeline.format(0), series.error.text());
    for (const emmsp::Message& note : series.notes) all += note.text() + '\n';
    for (std::size_t f = 0; f < data.factors.size(); ++f) all += joined(data.factor(i, f)) + '\n';
  }
  return all;
}

template <class Read>
std::string account_or_error(const Read& read) {
  try {
    return account_of(read());
  } catch (const Error& error) {
    return error.what();
  }
}

io::ReadResources effort_of(int threads, std::size_t bytes) {
  return {{.count = threads, .task_bytes = bytes}};
}

std::string in_quotes(const std::string& cell) {
  std::string text = "\"";
  for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
  return text + '"';
}

}  // namespace

TEST_CASE("damaged files read alike on any threads and chunks") {
  const std::vector<std::array<std::string, 2>> files{
      {"id,ds,y\n" + rows("a,%F,{0}.5", 14, day) + rows("b,%F,{0}", 14, day) + "Total,,9\n", ""},
      {"id,ds,y\r\n" + rows("a,%F,{0}\r%nb,%F,-{0}\r\r%n\"c\nd\",%F,\"7\"\r", 9, day), "id=id"},
      {"Title\n\nid;ds;y;x\n" + rows("a;%FT%R+01:00;{0};1,5%nb;%FT%RZ;2,{1};true", 12),
       "value=y exog=x cutoff=2024-01-01T08:00"},
      {"shop,item,ds,y,z\n" + rows("a,1,%F %R,{0},2%na,2,%F,,3%nb,1,%F %R,-9,1", 20, 17 * hour),
       "id=shop,item value=all agg=sum freq=D na=-9"},
      {"ds,y\n" + rows("%Y-%m,{0}", 14, 31 * day) + "2024,99\nds,y\n# end\nSource: us\n", ""},
      {"y\n1\n\n3\nNA\n5\n6\n7\n\n\n8\n9\n", "cutoff=10"},
      {"id,2020,2021,2022\na,1,2,3\nb,,5\n\"c,\"\"\",1.5,2,3\n\nd,4,5,6\na,1,1,1\n\nlegend\n",
       "layout=rows"},
      {"Year Mo Dy T\r" + rows("%Y %m\t%d \"{0}\"\r", 12, day), ""}};
  const std::string letters = "019,;.- \t\n\r\"\"#eé";
  std::mt19937 random(16);
  int accepted = 0;
  for (int i = 0; i < 1200; ++i) {
    auto [file, flags] = files[i % files.size()];
    for (unsigned edits = random() % 4; edits > 0; --edits)
      file.replace(random() % file.size(), random() % 2, 1, letters[random() % letters.size()]);
    if (random() % 8 == 0) file = gzip(file);
    const io::ReadOptions options = options_from(flags);
    const auto read_with = [&, &bytes = file](const io::ReadResources& effort) {
      return account_or_error([&] { return io::read_bytes("in.csv", bytes, options, effort); });
    };
    const std::string whole = read_with({});
    accepted += whole.starts_with("encoding=") ? 1 : 0;
    const io::ReadResources effort = effort_of(1 + i % 3, 1 + random() % 90);
    CAPTURE(file, flags, effort.threads.count, effort.threads.task_bytes);
    REQUIRE(read_with(effort) == whole);
  }
  CHECK(accepted > 500);
  CHECK(accepted < 1150);
}

TEST_CASE("chunks end where records do, whatever their quotes hold") {
  const std::array<std::string, 9> pieces{"a", "\"", "\"\"", ",", "\n", "\r\n", ",\"", " x", "\r"};
  const std::array<std::string, 4> line_ends{"\n", "\r\n", "\r", "\r\r\n"};
  std::mt19937 random(5);
  for (int i = 0; i < 300; ++i) {
    std::vector<std::vector<std::string>> records(12);
    std::string file;
    for (std::vector<std::string>& record : records) {
      for (unsigned cells = 1 + random() % 3; cells > 0; --cells) {
        std::string cell = pieces[random() % 4];
        for (unsigned more = random() % 4; more > 0; --more) cell += pieces[random() % 9];
        cell += pieces[random() % 4];
        // A quote within a cell is only a letter.
        const bool is_bare = random() % 4 == 0;
        record.push_back(is_bare ? "5\" nail" : cell);
        file += (is_bare ? record.back() : std::string(random() % 2, ' ') + in_quotes(cell)) + ',';
      }
      file.replace(file.size() - 1, 1, line_ends[random() % 4]);
    }
    CAPTURE(file);
    io::ByteSource source(io::Origin("in.csv"), file);
    const io::Dialect dialect{&source, "", ','};
    io::Chunks chunks(dialect, 1 + random() % 40);
    std::vector<std::vector<std::string>> found;
    for (io::TextChunk chunk; chunks.next(chunk);) {
      for (io::Splitter splitter(dialect, chunk, 1); splitter.next();)
        found.emplace_back(splitter.cells().begin(), splitter.cells().end());
    }
    REQUIRE(found == records);
  }
}

TEST_CASE("the first error in the file is the one reported") {
  const std::string good = rows("%F %R,{0},\"two%nlines\"", 3000);
  const std::string late = "2030-01-01 00:00,1,\"never closed\n";
  const std::string twice_bad = "ds,y,remark\n" + good + "2025-01-01 00:00,x,\n" + good + late;
  const std::string unclosed = "ds,y,remark\n" + good + late;
  for (const int threads : {1, 4}) {
    const auto error = [&](const std::string& file) {
      return account_or_error(
          [&] { return io::read_bytes("in.csv", file, {}, effort_of(threads, 500)); });
    };
    check_has(error(twice_bad), {"line 6002:", "'x'"});
    check_has(error(unclosed), {"line 6002:", "never closes"});
  }
}

TEST_CASE("a share of the series reads as it does from the whole file") {
  std::string by_series = "id,ds,y\n", by_row = "id,2020,2021,2022\n";
  for (int id = 0; id < 40; ++id) {
    by_series += rows(fmt::format("s{},%F,{}.{{0}}", id, id), 9, day);
    by_row += fmt::format("s{0},{0},{0}.5,{1}\n", id, id == 31 ? "x" : "7");
  }
  const Sandbox box;
  for (const auto& [file, flags] : {std::pair{by_series, ""}, {by_row, "layout=rows"}}) {
    box.write("in.csv", file);
    const std::string path = box.path("in.csv");
    const io::Data whole = io::read(path, options_from(flags));
    const std::vector<std::size_t> chosen{20, 30, 31, 39};
    for (const std::size_t bytes : {1, 70, 400}) {
      const io::Data part = io::read_chosen(path, options_from(flags), chosen, effort_of(2, bytes));
      REQUIRE(part.series.size() == chosen.size());
      for (std::size_t i = 0; i < chosen.size(); ++i) {
        CHECK(joined(part.series[i].values) == joined(whole.series[chosen[i]].values));
        CHECK(part.series[i].error == whole.series[chosen[i]].error);
      }
      CHECK(io::survey(path, options_from(flags), effort_of(2, bytes))[25].rows ==
            whole.series[25].values.size());
    }
  }
}

TEST_CASE("reading tells its progress") {
  std::vector<double> shares;
  io::ReadResources effort = effort_of(3, 20'000);
  effort.progress = [&](double share) { shares.push_back(share); };
  io::read_bytes("in.csv", "ds,y\n" + rows("%F %R,{0}", 20'000), {}, effort);
  REQUIRE(shares.size() > 10);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.front() < 0.5);
  CHECK(shares.back() == 1);
}

}  // namespace emmsp::test
