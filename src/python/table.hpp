// A command's rows as typed columns, which become NumPy arrays without a copy.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "python/frame.hpp"

namespace emmsp::python {

using Reals = std::vector<double>;
using Integers = std::vector<std::int64_t>;
using Texts = std::vector<std::string>;
using Column = std::variant<Reals, Integers, Texts, Times>;

///     Table table({"unique_id", "ds", "y"}, {Integers(), Times()});
///     table.row(i).time(series, position).real(value);
class Table {
 public:
  Table() = default;

  /// The columns after the `leading` ones are Reals. A first one of Integers may hold each row's
  /// series, by its index.
  Table(std::vector<std::string> names, std::vector<Column> leading)
      : names_(std::move(names)), columns_(std::move(leading)) {
    columns_.resize(names_.size());
  }

  /// Starts a row, whose cells must follow in order.
  Table& row() {
    next_ = 0;
    return *this;
  }
  Table& row(std::size_t series) { return row().integer(static_cast<std::int64_t>(series)); }

  Table& real(double value) { return add<Reals>(value); }
  Table& integer(std::int64_t value) { return add<Integers>(value); }
  Table& text(std::string_view value) { return add<Texts>(value); }

  Table& time(const grid::TimedSeries& series, std::size_t position) {
    const auto index = static_cast<std::int64_t>(position);
    auto& times = next<Times>();
    times.add(series.timeline.local_time(index), series.timeline.zone_at(index));
    times.are_numbers = !series.timeline.has_stamps();
    return *this;
  }

  /// The next column itself, to add many rows at once.
  template <class Cells>
  Cells& next() {
    return std::get<Cells>(columns_.at(next_++));
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] std::vector<Column>& columns() { return columns_; }

 private:
  template <class Cells, class Value>
  Table& add(Value value) {
    next<Cells>().emplace_back(value);
    return *this;
  }

  std::vector<std::string> names_;
  std::vector<Column> columns_;
  std::size_t next_ = 0;
};

}  // namespace emmsp::python
