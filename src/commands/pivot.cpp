#include "commands/pivot.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <unordered_map>
#include <utility>

#include "calendar/parse_time.hpp"
#include "core/setting.hpp"
#include "io/text/records.hpp"

namespace emmsp::commands {
namespace {

using Type = OutputColumn::Type;

bool is_label(const OutputColumn& column) {
  return column.type == Type::id || column.type == Type::text;
}

class Pivot final : public RowSink, private RowBuilder {
 public:
  Pivot(OutputColumns columns, std::function<RowSink*(const OutputColumns&)> open)
      : open_(std::move(open)) {
    for (OutputColumn& column : columns) {
      if (column.type == Type::time) continue;
      (is_label(column) ? label_columns_ : measures_).push_back(std::move(column));
    }
    labels_.resize(label_columns_.size());
  }

  void write(std::size_t count, std::size_t /*rows_each*/, const WriteBlock& block) override {
    block(0, count, *this);
  }

  /// Takes a row of `columns` as CSV has it.
  void add_cells(const OutputColumns& columns, io::Cells cells) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::string_view cell = io::cell_at(cells, static_cast<int>(i));
      if (is_label(columns[i])) {
        text(cell);
      } else if (columns[i].type != Type::time) {
        real(number_from<double>(cell).value_or(NAN));
      } else if (const auto number = number_from<calendar::Stamp>(cell)) {
        add_time(std::string(cell), *number);
      } else {
        const auto stamp =
            calendar::parse_time(cell, calendar::DateOrder::ymd).value_or(calendar::ParsedTime());
        add_time(std::string(cell), stamp.local - stamp.zone.offset());
      }
    }
    end();
  }

  void finish() override {
    std::vector<std::size_t> order(times_.size()), place_of_time(times_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t time) { return times_[time].instant; });
    OutputColumns columns = label_columns_;
    columns.push_back({"measure", Type::text});
    for (std::size_t place = 0; place < order.size(); ++place) {
      place_of_time[order[place]] = place;
      columns.push_back({times_[order[place]].text});
    }
    RowSink* const rows = open_(columns);
    if (rows == nullptr) return;
    rows->write(groups_.size(), measures_.size(),
                [&](std::size_t begin, std::size_t end, RowBuilder& row) {
                  for (std::size_t group = begin; group < end; ++group)
                    write_group(group, place_of_time, row);
                });
    rows->finish();
  }

 private:
  struct Label {
    std::int64_t series = -1;
    std::string text;

    bool operator==(const Label&) const = default;
  };

  /// Neighbouring rows with the same labels.
  struct Group {
    std::vector<Label> labels;
    std::size_t first_row;
  };

  struct ColumnTime {
    std::string text;
    calendar::Stamp instant;
  };

  void write_group(std::size_t index, std::span<const std::size_t> place_of_time,
                   RowBuilder& row) const {
    const Group& group = groups_[index];
    const std::size_t end =
        index + 1 < groups_.size() ? groups_[index + 1].first_row : time_of_row_.size();
    std::vector<double> cells(times_.size(), NAN);
    for (std::size_t measure = 0; measure < measures_.size(); ++measure) {
      for (std::size_t i = 0; i < group.labels.size(); ++i) {
        const auto& [series, label] = group.labels[i];
        label_columns_[i].type == Type::id ? row.id({series, label}) : row.text(label);
      }
      row.text(measures_[measure].name);
      for (std::size_t at = group.first_row; at < end; ++at)
        cells[place_of_time[time_of_row_[at]]] = numbers_[at * measures_.size() + measure];
      for (const double cell : cells) row.real(cell);
      row.end();
    }
  }

  RowBuilder& real(double value) override {
    numbers_.push_back(value);
    return *this;
  }

  RowBuilder& integer(std::int64_t value) override { return real(static_cast<double>(value)); }
  RowBuilder& text(std::string_view value) override { return id({.id = value}); }

  RowBuilder& id(SeriesLabel series) override {
    Label& label = labels_[next_label_++];
    label.series = series.number;
    label.text = series.id;
    return *this;
  }

  RowBuilder& time(const calendar::Timeline& timeline, std::size_t step) override {
    const auto index = static_cast<std::int64_t>(step);
    return add_time(timeline.format(index),
                    timeline.local_time(index) - timeline.zone_at(index).offset());
  }

  RowBuilder& add_time(std::string name, calendar::Stamp instant) {
    const auto [entry, is_new] = time_named_.try_emplace(std::move(name), times_.size());
    if (is_new) times_.push_back({entry->first, instant});
    time_of_row_.push_back(entry->second);
    return *this;
  }

  void end() override {
    next_label_ = 0;
    if (groups_.empty() || groups_.back().labels != labels_)
      groups_.push_back({labels_, time_of_row_.size() - 1});
  }

  std::function<RowSink*(const OutputColumns&)> open_;
  OutputColumns label_columns_;
  OutputColumns measures_;
  std::vector<Label> labels_;  ///< The present row's.
  std::size_t next_label_ = 0;
  std::vector<Group> groups_;
  std::vector<ColumnTime> times_;
  std::unordered_map<std::string, std::size_t> time_named_;
  std::vector<std::size_t> time_of_row_;
  std::vector<double> numbers_;  ///< Each row's measures.
};

}  // namespace

std::unique_ptr<RowSink> make_pivot(OutputColumns columns,
                                    std::function<RowSink*(const OutputColumns&)> open) {
  return std::make_unique<Pivot>(std::move(columns), std::move(open));
}

std::string pivot_csv(std::string csv, const OutputColumns& columns) {
  report::StringSink sink;
  std::optional<TextRowSink> rows;
  Pivot pivot(columns, [&](const OutputColumns& pivoted) {
    return &rows.emplace(sink, report::Format::csv, pivoted, Threads());
  });
  io::ByteSource source(io::Origin("the merged rows"), std::move(csv));
  for (io::Records records({&source, "UTF-8", ','}, 2); records.next();)
    pivot.add_cells(columns, records.cells());
  pivot.finish();
  return std::move(sink.text);
}

}  // namespace emmsp::commands
