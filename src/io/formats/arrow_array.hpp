// Reads the cells of one of Arrow's arrays. Arrow's "C data interface" defines the format strings,
// and its "columnar format" the buffers.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/arrow_abi.hpp"

namespace emmsp::io {

[[noreturn]] void refuse_format(std::string_view format);

/// What went wrong in a call to a stream that gave this status.
std::string failure_of(ArrowArrayStream& stream, int status);

inline bool bit_at(const void* bits, std::int64_t i) {
  return (static_cast<const std::uint8_t*>(bits)[i / 8] >> (i % 8) & 1) != 0;
}

inline bool is_null(const ArrowArray& array, std::int64_t row) {
  return array.null_count != 0 && array.buffers[0] != nullptr &&
         !bit_at(array.buffers[0], array.offset + row);
}

template <class Item>
const Item* items_of(const ArrowArray& array) {
  return static_cast<const Item*>(array.buffers[1]) + array.offset;
}

/// Calls `use` with a zero of the number type that the format names, or returns false.
template <class Use>
bool with_number_type(std::string_view format, const Use& use) {
  const auto is = [&](std::string_view letter, auto zero) {
    if (format == letter) use(zero);
    return format == letter;
  };
  return is("c", std::int8_t{}) || is("C", std::uint8_t{}) || is("s", std::int16_t{}) ||
         is("S", std::uint16_t{}) || is("i", std::int32_t{}) || is("I", std::uint32_t{}) ||
         is("l", std::int64_t{}) || is("L", std::uint64_t{}) || is("f", float{}) ||
         is("g", double{});
}

/// Gives a row's bytes, which are equal for equal cells, or nothing for a null.
using CellBytes = std::function<std::optional<std::string_view>(std::int64_t row)>;

CellBytes cell_bytes(const ArrowSchema& schema, const ArrowArray& array);

/// Gives NaN for a null. False unless the cells are integers, floats or booleans.
bool read_numbers(std::string_view format, const ArrowArray& array, std::span<double> numbers);

inline bool holds_stamps(std::string_view format) {
  return format.starts_with("ts") || format.starts_with("td");
}

/// In microseconds since 1970, which are in UTC if the type has a zone. It also reads times of day.
void read_stamps(std::string_view format, const ArrowArray& array, std::span<std::int64_t> stamps);

}  // namespace emmsp::io
