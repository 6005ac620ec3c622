#include "report/rows.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "core/pipeline.hpp"
#include "report/encoder.hpp"
#include "report/text.hpp"
#include "report/write_behind.hpp"

namespace emmsp::report {
namespace {

constexpr std::size_t flush_bytes = 1 << 16;

// The shortest digits that read back as the same number, whatever the locale.
void append_number(const Cell& cell, std::string& out) {
  std::array<char, 32> digits;
  const char* end = cell.type == Cell::Content::integer
                        ? fmt::format_to(digits.data(), FMT_COMPILE("{}"), cell.integer)
                        : fmt::format_to(digits.data(), FMT_COMPILE("{}"), cell.real + 0.0);
  out.append(digits.data(), end - digits.data());
}

class CsvEncoder final : public RowEncoder {
 public:
  void encode(std::span<const Cell> row, bool /*is_first*/, std::string& out) const override {
    for (const Cell& cell : row) {
      if (cell.type == Cell::Content::text) {
        append_csv_text(cell.text, out);
      } else if (cell.is_number()) {
        append_number(cell, out);
      }
      out += ',';
    }
    out.back() = '\n';
  }

  void finish(std::string& /*out*/) override {}
};

class JsonEncoder final : public RowEncoder {
 public:
  explicit JsonEncoder(const std::vector<std::string>& columns) {
    for (const std::string& column : columns) {
      std::string key = keys_.empty() ? "{" : ",";
      append_json_text(column, key);
      keys_.push_back(key + ':');
    }
  }

  void encode(std::span<const Cell> row, bool is_first, std::string& out) const override {
    out += is_first ? "[\n" : ",\n";
    for (std::size_t i = 0; i < row.size(); ++i) {
      out += keys_[i];
      if (row[i].type == Cell::Content::text) {
        append_json_text(row[i].text, out);
      } else if (row[i].type == Cell::Content::empty) {
        out += "null";
      } else {
        append_number(row[i], out);
      }
    }
    out += '}';
  }

  void make_first(std::string& rows) const override { rows[0] = '['; }

  void finish(std::string& out) override { out += has_rows ? "\n]\n" : "[]\n"; }

 private:
  std::vector<std::string> keys_;
};

std::unique_ptr<Encoder> make_encoder(Format format, const std::vector<std::string>& columns,
                                      const Sink& sink) {
  if (format == Format::table) return make_table_encoder(columns, sink.line_width());
  if (format == Format::json) return std::make_unique<JsonEncoder>(columns);
  return std::make_unique<CsvEncoder>();
}

}  // namespace

RowWriter::RowWriter(Sink& sink, Format format, std::vector<std::string> columns, bool header)
    : sink_(&sink), width_(columns.size()), encoder_(make_encoder(format, columns, sink)) {
  if (format == Format::csv && header) write(std::vector<Cell>(columns.begin(), columns.end()));
}

RowWriter::RowWriter(const RowEncoder& encoder, std::size_t width)
    : width_(width), block_encoder_(&encoder) {}

RowWriter::~RowWriter() = default;

void RowWriter::write(std::span<const Cell> row) {
  if (row.size() != width_) throw std::logic_error("a row must have one cell for each column");
  if (block_encoder_ != nullptr) return block_encoder_->encode(row, false, buffer_);
  encoder_->add(row, buffer_);
  if (buffer_.size() >= flush_bytes) flush();
}

void RowWriter::write_blocks(
    const Threads& threads, std::size_t count, std::size_t rows_each,
    const std::function<void(std::size_t, std::size_t, RowWriter&)>& write) {
  constexpr std::size_t bytes_of_cell = 18;
  const std::size_t size = threads.task_bytes / (bytes_of_cell * width_ * rows_each + 1) + 1;
  RowEncoder* const encoder = encoder_->by_row();
  if (encoder == nullptr || count <= size) return write(0, count, *this);
  if (threads.count > 1 && !behind_) behind_ = std::make_unique<WriteBehind>(*sink_, threads);
  struct TextBlock {
    std::string text;
    std::size_t begin = 0;
  };
  std::size_t next = 0;
  const auto take = [&](TextBlock& block) {
    block.begin = std::exchange(next, next + size);
    return block.begin < count;
  };
  const auto work = [&](TextBlock& block) {
    // Neighbouring blocks share a cache line, so each grows on its thread's own stack.
    RowWriter rows(*encoder, width_);
    rows.buffer_.swap(block.text);
    write(block.begin, std::min(block.begin + size, count), rows);
    rows.buffer_.swap(block.text);
  };
  const auto join = [&](TextBlock& block) {
    std::string& text = block.text;
    if (text.empty()) return;
    if (!std::exchange(encoder->has_rows, true)) encoder->make_first(text);
    if (buffer_.empty()) {
      buffer_.swap(text);
    } else {
      buffer_ += text;
      text.clear();
    }
    if (buffer_.size() >= flush_bytes) flush();
  };
  Pipeline<TextBlock>::run(threads, {[] { return TextBlock{}; }, take, work, join});
}

void RowWriter::flush() {
  if (behind_) return behind_->write(buffer_);
  sink_->write(buffer_);
  buffer_.clear();
}

void RowWriter::finish() {
  encoder_->finish(buffer_);
  flush();
  if (behind_) behind_->wait();
}

}  // namespace emmsp::report
