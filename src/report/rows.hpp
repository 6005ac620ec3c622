// Streams rows of typed cells as a table, CSV or JSON.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/threads.hpp"
#include "report/sink.hpp"

namespace emmsp::report {

enum class Format { table, csv, json, xlsx, parquet };

/// A RowWriter writes these. The others are made from a TypedTable.
constexpr bool is_text(Format format) {
  return format != Format::xlsx && format != Format::parquet;
}

/// Nothing, a number or a text, which the cell only views. A number that is not finite is nothing.
struct Cell {
  enum class Content { empty, integer, real, text };

  Cell() = default;
  template <std::integral Integer>
  Cell(Integer value) : type(Content::integer), integer(static_cast<std::int64_t>(value)) {}
  Cell(double value) : type(value - value == 0 ? Content::real : Content::empty), real(value) {}
  Cell(std::string_view value)
      : type(value.empty() ? Content::empty : Content::text), text(value) {}
  Cell(const std::string& value) : Cell(std::string_view(value)) {}
  Cell(const char* value) : Cell(std::string_view(value)) {}

  [[nodiscard]] bool is_number() const { return type == Content::integer || type == Content::real; }

  Content type = Content::empty;
  std::int64_t integer = 0;
  double real = 0;
  std::string_view text;
};

class Encoder;
class RowEncoder;
class WriteBehind;

/// CSV and JSON carry every digit of a number, and a table rounds. Nothing reaches the sink before
/// the first 64 KiB or `finish`, so an early failure prints no stray header.
///
///     report::Output output(path);
///     report::RowWriter rows(output, Format::csv, {"name", "seconds"});
///     rows.write({"sieve", 1.25});
///     rows.finish();
///     output.commit();
class RowWriter {
 public:
  /// `header` can be turned off for CSV that is to be joined to other CSV.
  RowWriter(Sink& sink, Format format, std::vector<std::string> columns, bool header = true);
  ~RowWriter();

  /// Takes one cell for each column.
  void write(std::span<const Cell> row);
  void write(std::initializer_list<Cell> row) { write(std::span(row.begin(), row.size())); }

  /// Has `threads` call `write(begin, end, rows)` on blocks that cover `count` items of about
  /// `rows_each` rows. The rows come out in order, and may still be on their way to the sink when
  /// this returns.
  void write_blocks(const Threads& threads, std::size_t count, std::size_t rows_each,
                    const std::function<void(std::size_t, std::size_t, RowWriter&)>& write);

  void finish();

 private:
  /// For one thread's block, which stays in the buffer.
  RowWriter(const RowEncoder& encoder, std::size_t width);

  void flush();

  Sink* sink_ = nullptr;
  std::size_t width_;
  std::string buffer_;
  std::unique_ptr<Encoder> encoder_;
  const RowEncoder* block_encoder_ = nullptr;
  std::unique_ptr<WriteBehind> behind_;
};

}  // namespace emmsp::report
