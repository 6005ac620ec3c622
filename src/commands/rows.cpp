#include "commands/rows.hpp"

namespace emmsp::commands {

std::vector<std::string> names_of(const OutputColumns& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const OutputColumn& column : columns) names.push_back(column.name);
  return names;
}

RowBuilder& TextRowBuilder::time(const calendar::Timeline& timeline, std::size_t step) {
  if (!timeline.has_stamps()) return add(timeline.number(static_cast<std::int64_t>(step)));
  if (times_.size() <= cells_.size()) times_.resize(cells_.size() + 1);
  TimeText& latest = times_[cells_.size()];
  if (latest.timeline != &timeline || latest.step != step) {
    latest.timeline = &timeline;
    latest.step = step;
    latest.text.clear();
    timeline.append(static_cast<std::int64_t>(step), latest.text);
  }
  return add(std::string_view(latest.text));
}

void TextRowBuilder::end() {
  writer_.write(cells_);
  cells_.clear();
}

void TextRowSink::write(std::size_t count, std::size_t rows_each, const WriteBlock& write) {
  writer_.write_blocks(threads_, count, rows_each,
                       [&](std::size_t begin, std::size_t end, report::RowWriter& block) {
                         TextRowBuilder rows(block);
                         write(begin, end, rows);
                       });
}

}  // namespace emmsp::commands
