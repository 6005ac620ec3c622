// What differs between the row formats.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "report/rows.hpp"

namespace emmsp::report {

class RowEncoder;

class Encoder {
 public:
  virtual ~Encoder() = default;
  virtual void add(std::span<const Cell> row, std::string& out) = 0;
  virtual void finish(std::string& out) = 0;

  /// Itself, if rows can be encoded apart from each other and it holds none back.
  virtual RowEncoder* by_row() { return nullptr; }
};

/// An encoder for which a row's text depends on nothing but the row and whether it is the first.
class RowEncoder : public Encoder {
 public:
  virtual void encode(std::span<const Cell> row, bool is_first, std::string& out) const = 0;

  void add(std::span<const Cell> row, std::string& out) final {
    encode(row, !std::exchange(has_rows, true), out);
  }

  RowEncoder* by_row() final { return this; }

  /// Mends the text of rows that were not known to be the first when they were encoded.
  virtual void make_first(std::string& /*rows*/) const {}

  bool has_rows = false;
};

/// `room` is as Sink::line_width gives it.
std::unique_ptr<Encoder> make_table_encoder(const std::vector<std::string>& columns, int room);

}  // namespace emmsp::report
