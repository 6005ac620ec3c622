#include "io/formats/arrow_array.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstring>

#include "core/setting.hpp"
#include "emmsp/error.hpp"

namespace emmsp::io {
namespace {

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

}  // namespace

void refuse_format(std::string_view format) {
  throw Error(Error::Kind::data,
              fmt::format("a column of Arrow's type '{}' cannot be read; convert it", format));
}

std::string failure_of(ArrowArrayStream& stream, int status) {
  const char* const why = stream.get_last_error(&stream);
  const std::string_view text = why != nullptr ? why : std::strerror(status);
  return std::string(text.substr(0, text.find('\n')));
}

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

bool read_numbers(std::string_view format, const ArrowArray& array, std::span<double> numbers) {
  const auto convert = [&](const auto& number_at) {
    for (std::int64_t row = 0; row < array.length; ++row)
      numbers[row] = is_null(array, row) ? NAN : static_cast<double>(number_at(row));
  };
  if (format == "b")
    convert([&](std::int64_t row) { return bit_at(array.buffers[1], array.offset + row); });
  return format == "b" || with_number_type(format, [&]<class Item>(Item) {
           convert([items = items_of<Item>(array)](std::int64_t row) { return items[row]; });
         });
}

void read_stamps(std::string_view format, const ArrowArray& array, std::span<std::int64_t> stamps) {
  const char unit = format[2];
  const std::int64_t scale = unit == 'D'   ? 86'400'000'000
                             : unit == 's' ? 1'000'000
                             : unit == 'm' ? 1000
                                           : 1;
  const bool is_narrow = width_of(format) == 4;
  for (std::int64_t row = 0; row < array.length; ++row) {
    const std::int64_t count =
        is_narrow ? items_of<std::int32_t>(array)[row] : items_of<std::int64_t>(array)[row];
    if (unit == 'n') {
      stamps[row] = count / 1000 - (count % 1000 < 0 ? 1 : 0);
    } else if (__builtin_mul_overflow(count, scale, &stamps[row])) {
      stamps[row] = INT64_MAX;  // The grid refuses it as outside the calendar, and names its row.
    }
  }
}

}  // namespace emmsp::io
