// Random tables give the same panel from memory as from a file with the same rows.
#include <algorithm>
#include <random>

#include "grid/make_panel.hpp"
#include "io/base/message.hpp"
#include "io/reading.hpp"

namespace emmsp::test {
namespace {

/// A table with gaps, repeats and rows out of order, both as text and as columns.
class RandomTable {
 public:
  explicit RandomTable(unsigned seed) : random_(seed) {
    std::vector<Row> all;
    for (int id = 0; id < ids_; ++id) {
      const int first = static_cast<int>(random_() % 3), count = chance(5) ? 2 : 40;
      for (int i = first; i < first + count; ++i) {
        if (i > first + 1 && chance(15)) continue;
        all.push_back({id, i});
        if (chance(40)) all.push_back({id, i});
      }
    }
    if (chance(2)) std::shuffle(all.begin(), all.end(), random_);
    text = std::string(ids_ > 1 ? "shop," : "") + (step_ >= 0 ? "ds," : "") + "p,q,x\n";
    columns.values = {{"p"}};
    flags = "value=p";
    if (chance(2)) columns.values.push_back({"q"}), flags += " value=q";
    if (chance(2)) columns.factors.push_back({"x"}), flags += " exog=x";
    if (ids_ > 1) columns.ids.parts.resize(1), flags += " id=shop";
    for (const Row& row : all) add(row);
    if (step_ < 0) flags += " time=none";
    if (step_ >= 0 && chance(3)) force_frequency();
    if (chance(3)) cut_off();
    if (step_ >= 0 && chance(2)) choose_aggregate();
    if (chance(4)) options.fill = grid::GapFill::zero, flags += " fill=zero";
  }

  std::string text;
  std::string flags;
  grid::Columns columns;
  grid::GridOptions options{.vocabulary = io::file_vocabulary({"in.csv"})};

 private:
  struct Row {
    int id;
    int point;
  };

  bool chance(unsigned one_in) { return random_() % one_in == 0; }

  [[nodiscard]] std::int64_t seconds_of(int point) const {
    return step_ == 0 ? seconds_at(2020, 1 + point, 1) : new_year + point * step_;
  }

  void add(Row row) {
    if (ids_ > 1) {
      const std::string name = std::vector{"North", "north", "A/B", "C"}[row.id];
      std::vector<std::string>& names = columns.ids.parts[0];
      columns.id_of_row.push_back(std::find(names.begin(), names.end(), name) - names.begin());
      if (columns.id_of_row.back() == names.size()) names.push_back(name);
      text += name + ',';
    }
    if (step_ >= 0) {
      const std::int16_t minutes = row.point < 20 ? 60 : 120;
      const std::int64_t local = seconds_of(row.point) + (with_offsets_ ? 60 * minutes : 0);
      columns.times.push_back(local * 1'000'000);
      if (with_offsets_) columns.zones.push_back({calendar::Zone::Notation::offset, minutes});
      text += spell(local) + (with_offsets_ ? fmt::format("+0{}:00,", minutes / 60) : ",");
    }
    std::vector<double> cells;
    for (const char* end : {",", ",", "\n"}) {
      const bool is_first_row = columns.row_numbers.empty();
      cells.push_back(!is_first_row && chance(12) ? std::nan("")
                      : chance(300)               ? -999
                                                  : static_cast<double>(random_() % 100));
      text += fmt::format("{}{}", cells.back(), end);
    }
    for (std::size_t i = 0; i < columns.values.size(); ++i)
      columns.values[i].rows.push_back(cells[i]);
    for (grid::NumberColumn& factor : columns.factors) factor.rows.push_back(cells[2]);
    columns.row_numbers.push_back(columns.row_numbers.size() + 2);
  }

  void force_frequency() {
    const std::string name = std::vector{"D", "B", "W", "Q", "none"}[random_() % 5];
    options.frequency = calendar::parse_frequency(name);
    flags += " freq=" + name;
  }

  void choose_aggregate() {
    const std::string name =
        std::vector{"mean", "sum", "count", "min", "max", "last"}[random_() % 6];
    options.aggregate = grid::parse_aggregate(name);
    flags += " agg=" + name;
  }

  void cut_off() {
    const int point = static_cast<int>(random_() % 45);
    options.cutoff = {step_ < 0 ? point : seconds_of(point) * 1'000'000};
    flags += " cutoff=" + (step_ < 0 ? std::to_string(point) : spell(seconds_of(point), "%FT%T"));
  }

  std::mt19937 random_;
  int ids_ = 1 + static_cast<int>(random_() % 4);
  /// In seconds; 0 stands for months, and -1 for no times.
  std::int64_t step_ = std::vector<std::int64_t>{900, hour, day, 7 * day, 0, -1}[random_() % 6];
  bool with_offsets_ = step_ > 0 && step_ < day&& chance(2);
};

/// Only a file has spare columns that a message could suggest as the id.
std::string without_id_advice(const std::string& error) {
  return error.substr(0, error.find("to tell them apart"));
}

/// Everything in the panel that `make` gives, or its error.
template <class Make>
std::string contents(const Make& make) try {
  const grid::TimedPanel panel = make();
  std::string text;
  for (const emmsp::Message& note : panel.notes) text += note.text() + '\n';
  for (std::size_t i = 0; i < panel.series.size(); ++i) {
    const grid::TimedSeries& series = panel.series[i];
    text +=
        fmt::format("{}: {}{} from {} to {}\n", series.id, without_id_advice(series.error.text()),
                    joined(series.values), series.timeline.format(0), next_stamp(series));
    for (std::size_t f = 0; f < panel.factors.size(); ++f)
      text += fmt::format("{}: {}\n", panel.factor_names[f], joined(panel.factor(i, f)));
    for (const int period : series.timeline.seasons().periods)
      text += fmt::format("period {}\n", period);
    for (const emmsp::Message& note : series.notes) text += note.text() + '\n';
  }
  return text;
} catch (const Error& error) {
  return without_id_advice(error.what());
}

}  // namespace

TEST_CASE("columns in memory give the series, periods and notes that their file does") {
  std::string seen;
  for (unsigned seed = 0; seed < 800; ++seed) {
    const RandomTable table(seed);
    const std::string from_file = contents([&] { return load(table.text, table.flags); });
    CAPTURE(seed, table.flags, table.text.substr(0, 200));
    REQUIRE(contents([&] { return grid::make_panel(table.columns, table.options); }) == from_file);
    seen += from_file;
  }
  // The tables reach each kind of repair.
  for (const char* part :
       {"period 168", "period 12", "period 52", "+02:00", "filled", "repeated time", "at the start",
        "at the end", "weekend row", "put on a step", "--cutoff", "--na=none", "looks like",
        "only in part", "count as 0", "x: "}) {
    CAPTURE(part);
    CHECK(has(seen, part));
  }
}

}  // namespace emmsp::test
