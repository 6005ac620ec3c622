// The libFuzzer target: whatever the bytes, the reader gives an Error or keeps its promises.
// The first two bytes choose the flags, and the rest is the file. docs/building.md has the
// commands.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "emmsp/error.hpp"
#include "io/formats/archive.hpp"
#include "io/read.hpp"

namespace {

emmsp::io::ReadOptions options_for(std::uint8_t choice) {
  emmsp::io::ReadOptions options;
  switch (choice % 16) {
    case 1:
      options.values = {"all"};
      break;
    case 2:
      options.layout = "rows";
      break;
    case 3:
      options.id = "1";
      break;
    case 4:
      options.exog = {"3"};
      break;
    case 5:
      options.time = "1,2";
      break;
    case 6:
      options.time = "1,2,3,4";
      break;
    case 7:
      options.values = {"2"};
      break;
    case 8:
      options.sep = "space";
      break;
    case 9:
      options.encoding = "UTF-16";
      break;
    case 10:
      options.decimal = ",";
      break;
    case 11:
      options.na = {"-1", "x"};
      break;
    case 12:
      options.layout = "months";
      break;
    case 13:
      options.layout = "months";
      options.id = "1";
      break;
    case 14:
      options.time = "none";
      break;
    case 15:
      options.layout = choice / 16 % 2 == 0 ? "days" : "rows";
      options.id = choice / 16 % 2 == 0 ? "" : "1,2";
      break;
    default:
      break;
  }
  switch (choice / 16) {
    case 1:
      options.freq = "h";
      break;
    case 2:
      options.freq = "B";
      break;
    case 3:
      options.freq = "W";
      break;
    case 4:
      options.freq = "Q";
      break;
    case 5:
      options.freq = "none";
      break;
    case 6:
      options.freq = "D";
      break;
    case 7:
      options.cutoff = "2024-01-02";
      break;
    case 8:
      options.cutoff = "3";
      break;
    case 9:
      options.date_order = "mdy";
      break;
    case 10:
      options.freq = "M";
      break;
    case 11:
      options.freq = "7min";
      break;
    default:
      break;
  }
  return options;
}

/// Adds the flags that turn records into series.
void add_record_options(std::uint8_t choice, emmsp::io::ReadOptions& options) {
  constexpr std::array aggregates{"", "mean", "sum", "count", "min", "max", "last", "sum"};
  constexpr std::array fills{"", "zero", "past", ""};
  constexpr std::array cutoffs{"", "", "2024-01-20", "2024-01-02T12:00Z"};
  options.agg = aggregates[choice % 8];
  options.fill = fills[choice / 8 % 4];
  if (options.cutoff.empty()) options.cutoff = cutoffs[choice / 32 % 4];
  if (choice >= 128) options.closed = "none";
}

/// Changes at random would never get past an archive's checksums. So a file that starts with '<' is
/// a workbook's XML, with a '~' after each of the parts that a Book has.
std::string file_of(std::string bytes) {
  if (!bytes.starts_with('<')) return bytes;
  emmsp::test::Book book;
  std::istringstream parts(bytes);
  for (std::string* part :
       {&book.first, &book.second, &book.strings, &book.styles, &book.workbook}) {
    if (std::string text; std::getline(parts, text, '~')) *part = text;
  }
  return book.bytes();
}

void promise(bool kept, const char* what) {
  if (!kept) throw std::logic_error(what);
}

void check_series(const emmsp::io::Data& data, std::size_t i) {
  const emmsp::grid::TimedSeries& series = data.series[i];
  const std::span<const double> values = series.values;
  promise(values.data() == data.values.data() + data.offsets[i] &&
              values.size() == data.offsets[i + 1] - data.offsets[i],
          "the offsets give the series");
  promise(!series.id.empty(), "a series has an id");
  promise(values.empty() != series.error.empty(), "a series has values or an error");
  if (values.empty()) return;
  promise(!std::isnan(values.front()) && !std::isnan(values.back()), "the ends are real");
  promise(std::none_of(values.begin(), values.end(), [](double v) { return std::isinf(v); }),
          "values are finite");
  promise(data.factors.size() == data.factor_names.size(), "all factors are there");
  for (std::size_t f = 0; f < data.factors.size(); ++f) {
    promise(data.factors[f].size() == data.factor_offsets.back(), "the factors end together");
    promise(data.factor(i, f).size() >= values.size(), "factors cover the values");
  }
  promise(series.timeline.format(0) != series.timeline.format(1), "time advances");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  if (size < 2) return 0;
  try {
    emmsp::io::ReadOptions options = options_for(bytes[0]);
    add_record_options(bytes[1], options);
    const auto data = emmsp::io::read_bytes("fuzz", file_of({bytes + 2, bytes + size}), options);
    promise(!data.series.empty(), "a file has a series");
    for (std::size_t i = 0; i < data.series.size(); ++i) check_series(data, i);
  } catch (const emmsp::Error&) {
    // Refusing is always allowed.
  }
  return 0;
}
