// Says what is wrong with a row whose time cannot be read.
#pragma once

#include <map>
#include <string>

#include "io/detect/table.hpp"
#include "io/detect/time_reader.hpp"

namespace emmsp::io {

class BadTimes {
 public:
  BadTimes(const Table& table, const TimeColumns& columns) : table_(table), columns_(columns) {}

  /// The problem and its remedy, without the file and the line.
  Message explain(Cells cells);

 private:
  Message order_advice(Cells cells);

  const Table& table_;
  const TimeColumns& columns_;
  std::map<calendar::DateOrder, bool> reads_sample_;
};

}  // namespace emmsp::io
