#include "python/column_sink.hpp"

#include "core/large_pages.hpp"
#include "core/pipeline.hpp"

namespace emmsp::python {
namespace {

/// One thread's block of rows.
struct ColumnBuilder final : commands::RowBuilder {
  RowBuilder& real(double value) override { return add(columns[next++].reals, value); }
  RowBuilder& integer(std::int64_t value) override { return add(columns[next++].integers, value); }
  RowBuilder& text(std::string_view value) override { return add(columns[next++].texts, value); }
  RowBuilder& id(commands::SeriesLabel series) override {
    return has_split_ids ? text(series.id) : integer(series.number);
  }

  RowBuilder& time(const calendar::Timeline& timeline, std::size_t step) override {
    const auto index = static_cast<std::int64_t>(step);
    io::LocalTimes& times = columns[next++].times;
    times.add(timeline.local_time(index), timeline.zone_at(index));
    times.are_numbers = !timeline.has_stamps();
    return *this;
  }

  void end() override { next = 0; }

  template <class Cell, class Value>
  RowBuilder& add(std::vector<Cell>& cells, Value value) {
    cells.emplace_back(value);
    return *this;
  }

  std::vector<ResultColumn> columns;
  std::size_t next = 0;
  std::size_t begin = 0;
  bool has_split_ids = false;
};

}  // namespace

void ColumnSink::write(std::size_t count, std::size_t rows_each, const WriteBlock& write_block) {
  const std::size_t size = threads.task_bytes / (sizeof(double) * columns.size() * rows_each) + 1;
  std::size_t next = 0;
  const auto take = [&](ColumnBuilder& block) {
    block.columns.resize(columns.size());
    block.has_split_ids = has_split_ids;
    return (block.begin = std::exchange(next, next + size)) < count;
  };
  const auto work = [&](ColumnBuilder& block) {
    // Neighbouring blocks share a cache line, so each is filled on its thread's own stack.
    ColumnBuilder own = std::move(block);
    write_block(own.begin, std::min(own.begin + size, count), own);
    block = std::move(own);
  };
  const auto join = [&](ColumnBuilder& block) {
    const auto move_to_end = [&](auto& from, auto& to) {
      // If the items are rows, the column can grow once for all that are to come.
      if (rows_each == 1 && !from.empty()) make_room(to, count - block.begin);
      append(to, from);
      from.clear();
    };
    for (std::size_t i = 0; i < columns.size(); ++i) {
      ResultColumn &from = block.columns[i], &to = columns[i];
      to.times.are_numbers |= from.times.are_numbers;
      move_to_end(from.reals, to.reals);
      move_to_end(from.integers, to.integers);
      move_to_end(from.texts, to.texts);
      move_to_end(from.times.local, to.times.local);
      move_to_end(from.times.offsets, to.times.offsets);
    }
  };
  Pipeline<ColumnBuilder>::run(threads, {[] { return ColumnBuilder(); }, take, work, join});
}

}  // namespace emmsp::python
