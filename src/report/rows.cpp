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

class CsvEncoder final : public Encoder {
 public:
  void add(std::span<const Cell> row, std::string& out) override {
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

class JsonEncoder final : public Encoder {
 public:
  explicit JsonEncoder(const std::vector<std::string>& columns) {
    for (const std::string& column : columns) {
      std::string key = keys_.empty() ? "{" : ",";
      append_json_text(column, key);
      keys_.push_back(key + ':');
    }
  }

  void add(std::span<const Cell> row, std::string& out) override {
    out += has_rows_ ? ",\n" : "[\n";
    has_rows_ = true;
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

  void finish(std::string& out) override { out += has_rows_ ? "\n]\n" : "[]\n"; }

 private:
  std::vector<std::string> keys_;
  bool has_rows_ = false;
};

}  // namespace

RowWriter::RowWriter(Sink& sink, Format format, std::vector<std::string> columns, bool header)
    : sink_(sink), width_(columns.size()) {
  if (format == Format::table) {
    encoder_ = make_table_encoder(columns);
  } else if (format == Format::json) {
    encoder_ = std::make_unique<JsonEncoder>(columns);
  } else {
    encoder_ = std::make_unique<CsvEncoder>();
    if (header) write(std::vector<Cell>(columns.begin(), columns.end()));
  }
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
