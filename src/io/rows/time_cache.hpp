// Reads rows' times as read_time() does, but quickly in a large file.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "io/detect/time_reader.hpp"

namespace emmsp::io {

class TimeCache {
 public:
  explicit TimeCache(const TimeColumns& columns)
      : columns_(columns),
        is_one_text_(columns.coding == TimeColumns::Coding::text && !columns.has(TimePart::hour)) {}

  /// False if the row has no valid time.
  bool read(Cells cells, calendar::ParsedTime& time) {
    const std::string_view cell = cell_at(cells, columns_.main);
    return (is_one_text_ && calendar::parse_plain_iso(cell, time)) || look_up(cells, cell, time);
  }

 private:
  struct Entry {
    std::array<char, 31> text{};
    std::uint8_t size = 0;
    calendar::ParsedTime time;
  };

  /// Other spellings take ten times as long to parse, and the series of a file share their times.
  bool look_up(Cells cells, std::string_view cell, calendar::ParsedTime& time) {
    constexpr std::size_t size = 4096, rows_to_pay = 256;
    Entry* entry = nullptr;
    if (is_one_text_ && !cell.empty() && cell.size() <= sizeof entry->text &&
        ++rows_ > rows_to_pay) {
      entries_.resize(size);
      entry = &entries_[std::hash<std::string_view>()(cell) % size];
      if (std::string_view(entry->text.data(), entry->size) == cell) {
        time = entry->time;
        return true;
      }
    }
    const auto parsed = read_time(columns_, cells);
    if (!parsed) return false;
    time = *parsed;
    if (entry != nullptr) {
      entry->size = static_cast<std::uint8_t>(cell.copy(entry->text.data(), cell.size()));
      entry->time = time;
    }
    return true;
  }

  const TimeColumns& columns_;
  bool is_one_text_;
  std::size_t rows_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace emmsp::io
