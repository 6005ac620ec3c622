// Short ways to write a table, read it and say what came out.
#pragma once

#include <fmt/core.h>
#include <iconv.h>
#include <zlib.h>

#include <cmath>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "emmsp/error.hpp"
#include "io/read.hpp"
#include "support/catch.hpp"
#include "support/clock.hpp"
#include "support/sandbox.hpp"

namespace emmsp::test {

inline const std::int64_t new_year = seconds_at(2024, 1, 1);

/// Options from flags such as "value=2 freq=h".
inline io::ReadOptions options_from(const std::string& flags) {
  io::ReadOptions options;
  const std::map<std::string, std::string*> single{
      {"time", &options.time},         {"id", &options.id},
      {"layout", &options.layout},     {"date-order", &options.date_order},
      {"sep", &options.sep},           {"decimal", &options.decimal},
      {"encoding", &options.encoding}, {"freq", &options.freq},
      {"cutoff", &options.cutoff},     {"agg", &options.agg},
      {"fill", &options.fill},         {"closed", &options.closed},
      {"sheet", &options.sheet}};
  for (const std::string& flag : split(flags, ' ')) {
    const std::string name = flag.substr(0, flag.find('=')), value = flag.substr(name.size() + 1);
    if (single.contains(name)) {
      *single.at(name) = value;
    } else {
      (name == "value" ? options.values
       : name == "na"  ? options.na
                       : options.exog)
          .push_back(value);
    }
  }
  return options;
}

inline io::Data load(const std::string& text, const std::string& flags = "") {
  return io::read_bytes("in.csv", text, options_from(flags));
}

/// The error's message, or "accepted".
inline std::string refusal(const std::string& text, const std::string& flags = "") {
  try {
    load(text, flags);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

/// "1 2 _ 4", with an underscore for a gap.
inline std::string joined(std::span<const double> values) {
  std::string text;
  for (const double value : values)
    text += (text.empty() ? "" : " ") + (std::isnan(value) ? "_" : fmt::format("{}", value));
  return text;
}

inline std::string next_stamp(const grid::TimedSeries& series) {
  return series.timeline.format(std::ssize(series.values));
}

/// "y: 1 2 3 > 4" for each series: its id, values and next stamp.
inline std::string outcome(const std::string& text, const std::string& flags = "") {
  std::string all;
  for (const grid::TimedSeries& series : load(text, flags).series) {
    all += fmt::format(
        "{}{}: {}", all.empty() ? "" : " | ", series.id,
        series.error.empty() ? joined(series.values) + " > " + next_stamp(series) : "error");
  }
  return all;
}

/// The notes of the file and of its series, one a line.
inline std::string notes_on(const std::string& text, const std::string& flags = "") {
  const io::Data data = load(text, flags);
  std::string all;
  for (const Message& note : data.notes) all += note.text() + '\n';
  for (const grid::TimedSeries& series : data.series) {
    for (const Message& note : series.notes) all += note.text() + '\n';
  }
  return all;
}

/// Rows in a strftime format, where {0} is the row's number from 1, {1} the hour from 1, and {2}
/// the seconds since 1970.
inline std::string rows(const std::string& format, int count, std::int64_t step = hour,
                        std::int64_t start = new_year) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    const std::int64_t seconds = start + i * step;
    text += fmt::format(fmt::runtime(spell(seconds, format)), i + 1, seconds % day / hour + 1,
                        seconds) +
            '\n';
  }
  return text;
}

inline std::string encode(std::string text, const char* encoding) {
  std::string out(4 * text.size(), '\0');
  char* from = text.data();
  char* to = out.data();
  std::size_t from_left = text.size(), to_left = out.size();
  iconv_t converter = iconv_open(encoding, "UTF-8");
  iconv(converter, &from, &from_left, &to, &to_left);
  iconv(converter, nullptr, nullptr, &to, &to_left);
  iconv_close(converter);
  REQUIRE(from_left == 0);
  return out.substr(0, out.size() - to_left);
}

inline std::string gzip(std::string text) {
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string out(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = out.size();
  deflate(&stream, Z_FINISH);
  out.resize(stream.total_out);
  deflateEnd(&stream);
  return out;
}

/// Checks that `text` holds each of `parts`.
inline void check_has(const std::string& text, std::initializer_list<const char*> parts) {
  for (const char* part : parts) {
    CAPTURE(text, part);
    CHECK(has(text, part));
  }
}

}  // namespace emmsp::test
