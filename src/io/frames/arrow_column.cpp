// Arrow's "C data interface" defines the format strings, and its "columnar format" the buffers.
#include "io/frames/arrow_column.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstring>
#include <functional>
#include <optional>

#include "core/large_pages.hpp"
#include "core/setting.hpp"
#include "emmsp/error.hpp"
#include "io/rows/id_index.hpp"

namespace emmsp::io {
namespace {

[[noreturn]] void refuse_format(std::string_view format) {
  throw Error(Error::Kind::data,
              fmt::format("a column of Arrow's type '{}' cannot be read; convert it", format));
}

bool bit_at(const void* bits, std::int64_t i) {
  return (static_cast<const std::uint8_t*>(bits)[i / 8] >> (i % 8) & 1) != 0;
}

bool is_null(const ArrowArray& array, std::int64_t row) {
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

/// The bytes of each cell, for a type whose cells are all equally long.
std::size_t width_of(std::string_view format) {
  std::size_t width = 0;
  if (with_number_type(format, [&](auto zero) { width = sizeof zero; })) return width;
  if (format == "e") return 2;
  if (format == "tdD" || format == "tts" || format == "ttm") return 4;
  if (format.starts_with('t') && !format.starts_with("ti")) return 8;
  if (format.starts_with("w:")) return number_from<std::size_t>(format.substr(2)).value_or(0);
  if (format == "_pli128" || format == "_plu128") return 16;  // polars' own integers.
  if (!format.starts_with("d:")) refuse_format(format);
  // A decimal is "d:precision,scale", and then ",bits" unless they are 128.
  const std::size_t comma = format.rfind(',');
  if (comma == format.find(',')) return 16;
  return number_from<std::size_t>(format.substr(comma + 1)).value_or(0) / 8;
}

/// Gives a row's bytes, which are equal for equal cells, or nothing for a null.
using CellBytes = std::function<std::optional<std::string_view>(std::int64_t row)>;

CellBytes cell_bytes(const ArrowSchema& schema, const ArrowArray& array) {
  using MaybeText = std::optional<std::string_view>;
  const std::string_view format = schema.format;
  const auto unless_null = [&array](auto bytes) -> CellBytes {
    return [&array, bytes](std::int64_t row) {
      return is_null(array, row) ? MaybeText() : MaybeText(bytes(row));
    };
  };
  const auto between = [&](const auto* ends) {
    return unless_null([ends, text = static_cast<const char*>(array.buffers[2])](std::int64_t row) {
      return std::string_view(text + ends[row], ends[row + 1] - ends[row]);
    });
  };
  if (schema.dictionary != nullptr) {
    CellBytes looked_up;
    const auto look_up = [&]<class Index>(Index) {
      looked_up = unless_null([words = cell_bytes(*schema.dictionary, *array.dictionary),
                               indices = items_of<Index>(array)](std::int64_t row) {
        return words(static_cast<std::int64_t>(indices[row]));
      });
    };
    if (!with_number_type(format, look_up)) refuse_format(format);
    return looked_up;
  }
  if (format == "n") return [](std::int64_t) { return MaybeText(); };
  if (format == "u" || format == "z") return between(items_of<std::int32_t>(array));
  if (format == "U" || format == "Z") return between(items_of<std::int64_t>(array));
  if (format == "b") {
    return unless_null([&array](std::int64_t row) {
      return bit_at(array.buffers[1], array.offset + row) ? "1" : "0";
    });
  }
  if (format == "vu" || format == "vz") {
    // A view holds its length, and then a short text itself, or a long one's buffer and offset.
    return unless_null([&array](std::int64_t row) {
      const auto& view = items_of<std::array<std::int32_t, 4>>(array)[row];
      return std::string_view(view[0] <= 12
                                  ? reinterpret_cast<const char*>(&view[1])
                                  : static_cast<const char*>(array.buffers[2 + view[2]]) + view[3],
                              view[0]);
    });
  }
  return unless_null([&array, width = width_of(format)](std::int64_t row) {
    return std::string_view(
        static_cast<const char*>(array.buffers[1]) + (array.offset + row) * width, width);
  });
}

}  // namespace

ArrowColumn::ArrowColumn(ArrowArrayStream& stream) {
  const auto check = [&](int status) {
    if (status == 0) return;
    const char* const why = stream.get_last_error(&stream);
    throw Error(Error::Kind::data, fmt::format("a column cannot be read: {}",
                                               why != nullptr ? why : std::strerror(status)));
  };
  check(stream.get_schema(&stream, &table_));
  if (table_.format != std::string_view("+s") || table_.n_children != 1)
    refuse_format(table_.format);
  schema_ = *table_.children[0];
  while (true) {
    ArrowArray& batch = batches_.emplace_back();
    check(stream.get_next(&stream, &batch));
    if (batch.release == nullptr) return;
    if (batch.length == 0) continue;  // It need not have buffers.
    ArrowArray& chunk = chunks_.emplace_back(*batch.children[0]);
    chunk.offset += batch.offset;
    rows_ += chunk.length = batch.length;
  }
}

bool ArrowColumn::is_one_array_of(std::string_view format) const {
  return std::string_view(schema_.format).starts_with(format) && chunks_.size() == 1 &&
         chunks_[0].null_count == 0;
}

std::span<const double> ArrowColumn::numbers() {
  if (is_one_array_of("g")) return {items_of<double>(chunks_[0]), rows_};
  if (numbers_.size() == rows_) return numbers_;
  const std::string_view format = schema_.format;
  if (schema_.dictionary != nullptr) refuse_format("dictionary");
  reserve_large(numbers_, rows_);
  for (const ArrowArray& chunk : chunks_) {
    const auto convert = [&](const auto& number_at) {
      const std::span to = grow(numbers_, chunk.length);
      for (std::int64_t row = 0; row < chunk.length; ++row)
        to[row] = is_null(chunk, row) ? NAN : static_cast<double>(number_at(row));
    };
    const auto convert_items = [&]<class Item>(Item) {
      convert([items = items_of<Item>(chunk)](std::int64_t row) { return items[row]; });
    };
    if (format == "b") {
      convert([&](std::int64_t row) { return bit_at(chunk.buffers[1], chunk.offset + row); });
    } else if (!with_number_type(format, convert_items)) {
      refuse_format(format);
    }
  }
  return numbers_;
}

std::span<const std::int64_t> ArrowColumn::stamps() {
  if (is_one_array_of("tsu")) return {items_of<std::int64_t>(chunks_[0]), rows_};
  if (stamps_.size() == rows_) return stamps_;
  const std::string_view format = std::string_view(schema_.format).substr(0, 3);
  if (!format.starts_with("ts") && !format.starts_with("td")) refuse_format(schema_.format);
  const char unit = format.back();
  const std::int64_t scale = unit == 'D'   ? 86'400'000'000
                             : unit == 's' ? 1'000'000
                             : unit == 'm' ? 1000
                                           : 1;
  reserve_large(stamps_, rows_);
  for (const ArrowArray& chunk : chunks_) {
    const std::span to = grow(stamps_, chunk.length);
    for (std::int64_t row = 0; row < chunk.length; ++row) {
      const std::int64_t count =
          unit == 'D' ? items_of<std::int32_t>(chunk)[row] : items_of<std::int64_t>(chunk)[row];
      if (unit == 'n') {
        to[row] = count / 1000 - (count % 1000 < 0 ? 1 : 0);
      } else if (__builtin_mul_overflow(count, scale, &to[row])) {
        to[row] = INT64_MAX;  // The grid refuses it as outside the calendar, and names its row.
      }
    }
  }
  return stamps_;
}

CellCodes ArrowColumn::codes() const {
  CellCodes codes;
  reserve_large(codes.of_row, rows_);
  grid::Ids unlisted;
  IdIndex index({}, unlisted);
  for (const ArrowArray& chunk : chunks_) {
    const CellBytes bytes_at = cell_bytes(schema_, chunk);
    for (std::int64_t row = 0; row < chunk.length; ++row) {
      const std::optional<std::string_view> bytes = bytes_at(row);
      const std::int32_t code = bytes ? static_cast<std::int32_t>(index.find(*bytes)) : -1;
      if (code == std::ssize(codes.first_rows)) {
        index.add();
        codes.first_rows.push_back(std::ssize(codes.of_row));
      }
      codes.of_row.push_back(code);
    }
  }
  return codes;
}

}  // namespace emmsp::io
