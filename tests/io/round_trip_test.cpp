// Writes a known series in random dialects, and reads it back.
#include <algorithm>
#include <random>

#include "io/reading.hpp"

namespace emmsp::test {
namespace {

class RandomDialect {
 public:
  explicit RandomDialect(unsigned seed) : random_(seed) {}

  std::string write(const std::vector<std::int64_t>& times, const std::vector<int>& cents,
                    bool with_clock) {
    const std::string format = date_ + (with_clock ? clock_ : "");
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (cents[i] != 0 || !drop_missing_)
        lines.push_back(
            line(spell(times[i], format), cents[i] == 0 ? missing_ : number(cents[i]), "ok"));
    }
    if (chance(4)) std::reverse(lines.begin(), lines.end());
    if (chance(4)) std::shuffle(lines.begin(), lines.end(), random_);
    if (chance(4)) lines.insert(lines.begin() + 3, "");
    if (chance(5)) lines.push_back(line("Total", "12", ""));
    if (!chance(5)) {
      if (chance(5)) lines.insert(lines.begin(), line("", "[MW]", ""));
      lines.insert(lines.begin(), line(pick({"ds", "Date", "Zeit"}),
                                       pick({"y", "Load", "Größe", "Net load"}), "Remark"));
      if (chance(4)) lines.insert(lines.begin(), {"Report of 3 May 2024, page 1", ""});
    }
    if (separator_ != " " && chance(8)) lines.insert(lines.begin(), "sep=" + separator_);
    std::string text;
    for (const std::string& each : lines) text += each + line_end_;
    if (chance(3)) text.resize(text.size() - line_end_.size());
    const std::string encoding = pick({"UTF-8", "UTF-8", "UTF-16LE", "UTF-16BE", "WINDOWS-1252"});
    text =
        encode(encoding != "WINDOWS-1252" && chance(2) ? "\ufeff" + text : text, encoding.c_str());
    return chance(6) ? gzip(text) : text;
  }

 private:
  bool chance(unsigned one_in) { return random_() % one_in == 0; }
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  [[nodiscard]] std::string number(int cents) const {
    std::string whole = std::to_string(std::abs(cents) / 100);
    if (whole.size() > 3)
      whole.insert(whole.size() - 3, grouping_ != "mark" ? grouping_ : decimal_ == "." ? "," : ".");
    return fmt::format("{}{}{}{:02}{}", cents < 0 ? "-" : "", whole, decimal_,
                       std::abs(cents) % 100, unit_);
  }

  [[nodiscard]] std::string cell(const std::string& text) const {
    const bool quote = quote_all_ || has(text, separator_) || (separator_ == " " && text.empty());
    return quote ? '"' + text + '"' : text;
  }

  [[nodiscard]] std::string line(const std::string& time, const std::string& value,
                                 const std::string& remark) const {
    const std::string between = separator_ + padding_;
    return (value_first_ ? cell(value) + between + cell(time)
                         : cell(time) + between + cell(value)) +
           (with_remark_ ? between + cell(remark) : "");
  }

  std::mt19937 random_;
  std::string separator_ = pick({",", ";", "\t", "|", " "});
  std::string padding_ = pick({"", "", " "});
  std::string line_end_ = pick({"\n", "\r\n", "\r"});
  std::string decimal_ = pick({".", ","});
  std::string grouping_ = pick({"", "", "mark", " ", "\u00a0", "'"});
  std::string unit_ = pick({"", "", "", "%", " €"});
  std::string missing_ = pick({"", "NA", "-", "#N/A", "null"});
  std::string date_ = pick({"%F", "%Y/%-m/%-d", "%Y.%m.%d", "%d.%m.%Y", "%d/%m/%Y", "%-m/%-d/%Y",
                            "%d-%b-%Y", "%B %-d, %Y", "%m/%d/%y"});
  std::string clock_ = pick({" %T", " %R", " %-I:%M %p", " %-H:%M:%S.000"});
  bool quote_all_ = chance(4);
  bool value_first_ = chance(5);
  bool with_remark_ = chance(3);
  bool drop_missing_ = chance(2);
};

}  // namespace

TEST_CASE("a series reads back equal from random dialects") {
  for (unsigned seed = 0; seed < 800; ++seed) {
    std::mt19937 random(seed);
    const std::int64_t step = std::vector{hour / 4, hour, day, 7 * day, 0 * day}[seed % 5];
    const int count = 120 + static_cast<int>(random() % 40),
              first_month = static_cast<int>(random() % 240);
    // A step of 0 stands for month ends.
    const auto time_at = [&](int i) {
      return step == 0 ? seconds_at(1995, first_month + i, 0)
                       : seconds_at(1995, first_month, 11) + i * step;
    };
    std::vector<std::int64_t> times;
    std::vector<int> cents;
    std::vector<double> expected;
    for (int i = 0; i < count; ++i) {
      const bool missing = i > 0 && i + 1 < count && random() % 20 == 0;
      times.push_back(time_at(i));
      cents.push_back(missing ? 0 : (static_cast<int>(random() % 2'000'000) - 500'000) | 1);
      expected.push_back(missing ? std::nan("") : cents.back() / 100.0);
    }
    const bool with_clock = step != 0 && step < day;
    const std::string file = RandomDialect(seed).write(times, cents, with_clock);
    CAPTURE(seed, file.substr(0, 300));
    const io::Data data = load(file);
    const grid::TimedSeries& series = data.series.at(0);
    REQUIRE(joined(series.values) == joined(expected));
    REQUIRE(next_stamp(series) == spell(time_at(count), with_clock ? "%F %T" : "%F"));
  }
}

}  // namespace emmsp::test
