#include "report/rows.hpp"

#include <fmt/compile.h>

#include <array>
#include <stdexcept>

#include "report/encoder.hpp"
#include "report/text.hpp"

namespace emmsp::report {
namespace {

constexpr std::size_t flush_bytes = 1 << 16;

// The shortest digits that read back as the same number, whatever the locale.
void append_number(const Cell& cell, std::string& out) {
  std::array<char, 32> digits;
  const char* end = cell.type == Cell::Type::integer
                        ? fmt::format_to(digits.data(), FMT_COMPILE("{}"), cell.integer)
                        : fmt::format_to(digits.data(), FMT_COMPILE("{}"), cell.real + 0.0);
  out.append(digits.data(), end - digits.data());
}

class CsvEncoder final : public RowEncoder {
 public:
  void encode(std::span<const Cell> row, bool /*is_first*/, std::string& out) const override {
    for (const Cell& cell : row) {
      if (cell.type == Cell::Type::text) {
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
      if (row[i].type == Cell::Type::text) {
        append_json_text(row[i].text, out);
      } else if (row[i].type == Cell::Type::empty) {
        out += "null";
      } else {
        append_number(row[i], out);
      }
    }
    out += '}';
  }

  void finish(std::string& out) override { out += has_rows ? "\n]\n" : "[]\n"; }

 private:
  std::vector<std::string> keys_;
};

}  // namespace

RowWriter::RowWriter(Sink& sink, Format format, std::vector<std::string> columns, bool header,
                     ParallelFor threads)
    : sink_(sink), width_(columns.size()) {
  if (format == Format::table) {
    encoder_ = make_table_encoder(columns);
    return;
  }
  std::unique_ptr<RowEncoder> by_row = std::make_unique<CsvEncoder>();
  if (format == Format::json) by_row = std::make_unique<JsonEncoder>(columns);
  encoder_ = threads ? make_parallel_encoder(std::move(by_row), width_, std::move(threads))
                     : std::move(by_row);
  if (format == Format::csv && header) write(std::vector<Cell>(columns.begin(), columns.end()));
}

RowWriter::~RowWriter() = default;

void RowWriter::write(std::span<const Cell> row) {
  if (row.size() != width_) throw std::logic_error("a row must have one cell for each column");
  encoder_->add(row, buffer_);
  if (buffer_.size() < flush_bytes) return;
  sink_.write(buffer_);
  buffer_.clear();
}

void RowWriter::finish() {
  encoder_->finish(buffer_);
  sink_.write(buffer_);
  buffer_.clear();
}

}  // namespace emmsp::report
