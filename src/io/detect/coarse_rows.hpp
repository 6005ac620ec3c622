// Statistics offices list a series' years, quarters and months in one column. The finest rows are
// the series, and the others are its totals or means.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "calendar/parse_time.hpp"
#include "core/message.hpp"

namespace emmsp::io {

class CoarseRows {
 public:
  void add(std::size_t id, const calendar::ParsedTime& time) {
    add(id, time.precision, {&time.local, 1});
  }
  void add(std::size_t id, calendar::ParsedTime::Precision precision,
           std::span<const calendar::Stamp> stamps);

  /// Once all times have been added: whether this one names a span that holds several of the id's
  /// finest times. So 2024-02 beside 2024-01-01 and 2024-03-01 is only another spelling.
  [[nodiscard]] bool has(std::size_t id, calendar::ParsedTime::Precision precision) const;

  [[nodiscard]] bool has_any() const;

  /// `what` is "row" or "column".
  static Message note(std::size_t count, const char* what);

 private:
  struct Times {
    calendar::ParsedTime::Precision coarsest = calendar::ParsedTime::Precision::day;
    calendar::ParsedTime::Precision finest = calendar::ParsedTime::Precision::year;
    std::int64_t count = 0;  ///< Of the finest, as are the next two.
    calendar::Stamp first = 0;
    calendar::Stamp last = 0;
  };

  std::vector<Times> of_id_;
};

}  // namespace emmsp::io
