// Where a verb's rows go. A verb gives typed cells, and a sink makes text or columns of them.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "calendar/timeline.hpp"
#include "core/threads.hpp"
#include "report/rows.hpp"

namespace emmsp::commands {

struct OutputColumn {
  enum class Type { real, integer, text, id, time };

  std::string name;
  Type type = Type::real;
};
using OutputColumns = std::vector<OutputColumn>;

std::vector<std::string> names_of(const OutputColumns& columns);

/// A series' number in its run, and its id. The default stands for a row about all the series.
struct SeriesLabel {
  std::int64_t number = -1;
  std::string_view id{};
  std::span<const std::string> key{};  ///< The id's parts, for --split-id.
};

/// Takes a cell of its type for each column, and then `end`. Texts must last until then.
///
///     row.id(slice.label(i)).time(timeline, step).real(value).end();
class RowBuilder {
 public:
  virtual ~RowBuilder() = default;
  virtual RowBuilder& real(double value) = 0;
  virtual RowBuilder& integer(std::int64_t value) = 0;
  virtual RowBuilder& text(std::string_view value) = 0;
  virtual RowBuilder& id(SeriesLabel series) = 0;
  virtual RowBuilder& time(const calendar::Timeline& timeline, std::size_t step) = 0;
  virtual void end() = 0;
};

class RowSink {
 public:
  using WriteBlock = std::function<void(std::size_t begin, std::size_t end, RowBuilder&)>;

  virtual ~RowSink() = default;

  /// Calls `write`, perhaps from several threads, on blocks that cover `count` items of about
  /// `rows_each` rows. The rows keep their order.
  virtual void write(std::size_t count, std::size_t rows_each, const WriteBlock& write) = 0;
  virtual void finish() {}
};

/// Hands each row to a writer of a table, CSV or JSON.
class TextRowBuilder : public RowBuilder {
 public:
  explicit TextRowBuilder(report::RowWriter& writer) : writer_(writer) {}

  RowBuilder& real(double value) override { return add(value); }
  RowBuilder& integer(std::int64_t value) override { return add(value); }
  RowBuilder& text(std::string_view value) override { return add(value); }
  RowBuilder& id(SeriesLabel series) override { return add(series.id); }
  RowBuilder& time(const calendar::Timeline& timeline, std::size_t step) override;
  void end() override;

 private:
  /// A column's latest time, kept because a cutoff is the same for many rows.
  struct TimeText {
    const calendar::Timeline* timeline = nullptr;
    std::size_t step = 0;
    std::string text;
  };

  template <class Value>
  RowBuilder& add(Value value) {
    cells_.emplace_back(value);
    return *this;
  }

  report::RowWriter& writer_;
  std::vector<report::Cell> cells_;
  std::deque<TimeText> times_;  ///< By column. A deque's items stay in place, as the cells need.
};

class TextRowSink final : public RowSink {
 public:
  TextRowSink(report::Sink& output, report::Format format, const OutputColumns& columns,
              const Threads& threads)
      : writer_(output, format, names_of(columns)), threads_(threads) {}

  void write(std::size_t count, std::size_t rows_each, const WriteBlock& write) override;
  void finish() override { writer_.finish(); }

 private:
  report::RowWriter writer_;
  Threads threads_;
};

}  // namespace emmsp::commands
