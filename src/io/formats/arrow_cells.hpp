// A column of one record batch, read as the cells that a CSV file of the same table would have.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "calendar/parse_time.hpp"
#include "io/formats/arrow_array.hpp"

namespace emmsp::io {

/// The zones that timestamps' types name, such as "Europe/Berlin" or "+01:00". Each is loaded once.
class ArrowZones {
 public:
  /// Null unless the format is a timestamp's with a zone. An unknown zone is taken as UTC, in which
  /// the values are stored.
  const calendar::TimeZone* of_format(std::string_view format);

 private:
  std::map<std::string, std::shared_ptr<const calendar::TimeZone>, std::less<>> zones_;
};

class ArrowCells {
 public:
  /// The same text in every row.
  explicit ArrowCells(std::string text = "") : text_(std::move(text)) {}

  /// Views the array, which must outlive it.
  ArrowCells(const ArrowSchema& schema, const ArrowArray& array, ArrowZones& zones, char decimal);

  /// Valid until the next call. Empty for a null, and for a type that no table's cell has.
  std::string_view text(std::int64_t row);

  /// A quick test that a row's text is that of the row before. It may give false when it is.
  [[nodiscard]] bool repeats(std::int64_t row) const;

  [[nodiscard]] bool has_stamps() const { return storage_ == Storage::stamp; }

  /// False for a null, or a time outside the calendar.
  bool read_time(std::int64_t row, calendar::ParsedTime& time) const;

  /// Gives NaN for a null. False unless the cells are integers, floats or booleans.
  bool read_numbers(std::span<double> numbers) const;

 private:
  enum class Storage { constant, text, bytes, truth, number, decimal, stamp, clock };

  void spell_bytes(std::string_view bytes);
  void spell_decimal(std::string_view bytes);

  Storage storage_ = Storage::constant;
  const ArrowArray* array_ = nullptr;
  std::string_view format_;  ///< Of the values, also where a dictionary holds them.
  bool is_dictionary_ = false;
  const std::int32_t* indices_ = nullptr;  ///< Into the dictionary, if they have the usual type.
  char decimal_ = '.';
  CellBytes bytes_;
  std::vector<calendar::Stamp> stamps_;
  const calendar::TimeZone* zone_ = nullptr;
  std::string text_;
};

inline bool ArrowCells::read_time(std::int64_t row, calendar::ParsedTime& time) const {
  const calendar::Stamp stamp = stamps_[row];
  // The day at each end leaves room for any offset.
  if (is_null(*array_, row) || stamp < calendar::start_of_calendar + calendar::one_day ||
      stamp >= calendar::end_of_calendar - calendar::one_day)
    return false;
  time.zone = zone_ != nullptr ? zone_->at(stamp) : calendar::Zone{};
  time.local = stamp + time.zone.offset();
  time.precision = zone_ == nullptr && calendar::time_of_day(stamp) == 0
                       ? calendar::ParsedTime::Precision::day
                       : calendar::ParsedTime::Precision::clock;
  return true;
}

}  // namespace emmsp::io
