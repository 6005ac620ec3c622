#include "io/formats/arrow_cells.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <iterator>

#include "calendar/parse_clock.hpp"
#include "core/setting.hpp"
#include "core/words.hpp"
#include "io/text/text.hpp"

namespace emmsp::io {

using Precision = calendar::ParsedTime::Precision;

const calendar::TimeZone* ArrowZones::of_format(std::string_view format) {
  if (!format.starts_with("ts") || format.size() <= 4) return nullptr;
  const auto [entry, is_new] = zones_.try_emplace(std::string(format.substr(4)));
  auto& [name, zone] = *entry;
  if (is_new) zone = calendar::TimeZone::named(name);
  if (!zone) {
    calendar::Cursor cursor{name};
    const calendar::Zone fixed{calendar::Zone::Notation::offset,
                               calendar::take_zone(cursor).minutes};
    zone = std::make_shared<const calendar::TimeZone>(
        std::vector<calendar::TimeZone::Transition>{{0, fixed}});
  }
  return zone.get();
}

ArrowCells::ArrowCells(const ArrowSchema& schema, const ArrowArray& array, ArrowZones& zones,
                       char decimal)
    : array_(&array),
      format_((schema.dictionary != nullptr ? *schema.dictionary : schema).format),
      is_dictionary_(schema.dictionary != nullptr),
      decimal_(decimal) {
  if (!is_dictionary_ && (holds_stamps(format_) || format_.starts_with("tt"))) {
    storage_ = holds_stamps(format_) ? Storage::stamp : Storage::clock;
    zone_ = zones.of_format(format_);
    stamps_.resize(array.length);
    read_stamps(format_, array, stamps_);
    return;
  }
  storage_ = is_one_of(format_, "u U vu")                                ? Storage::text
             : is_one_of(format_, "z Z vz") || format_.starts_with("w:") ? Storage::bytes
             : format_ == "b"                                            ? Storage::truth
             : format_.starts_with("d:")                                 ? Storage::decimal
             : with_number_type(format_, [](auto) {})                    ? Storage::number
                                                                         : Storage::constant;
  if (storage_ != Storage::constant) bytes_ = cell_bytes(schema, array);
  if (is_dictionary_ && schema.format == std::string_view("i"))
    indices_ = items_of<std::int32_t>(array);
}

std::string_view ArrowCells::text(std::int64_t row) {
  if (storage_ == Storage::constant) return text_;
  text_.clear();
  if (storage_ == Storage::stamp || storage_ == Storage::clock) {
    calendar::ParsedTime time;
    if (!read_time(row, time)) return is_null(*array_, row) ? "" : "outside the calendar";
    const bool is_clock = storage_ == Storage::clock;
    calendar::append_stamp(time.local, is_clock || time.precision != Precision::day, time.zone,
                           text_);
    return std::string_view(text_).substr(is_clock ? text_.find(' ') + 1 : 0);
  }
  const std::optional<std::string_view> bytes = bytes_(row);
  if (!bytes || storage_ == Storage::text) return bytes.value_or("");
  if (storage_ == Storage::truth) return *bytes == "1" ? "TRUE" : "FALSE";
  if (storage_ == Storage::bytes) {
    spell_bytes(*bytes);
    return text_;
  }
  if (storage_ == Storage::decimal) spell_decimal(*bytes);
  with_number_type(format_, [&](auto number) {
    std::memcpy(&number, bytes->data(), sizeof number);
    fmt::format_to(std::back_inserter(text_), FMT_COMPILE("{}"), number);
  });
  if (decimal_ != '.') std::ranges::replace(text_, '.', decimal_);
  return text_;
}

bool ArrowCells::repeats(std::int64_t row) const {
  if (storage_ == Storage::constant) return true;
  if (array_->null_count != 0 || !bytes_) return false;
  if (indices_ != nullptr) return indices_[row] == indices_[row - 1];
  if (is_dictionary_ || format_.size() > 1 || storage_ != Storage::text)
    return bytes_(row) == bytes_(row - 1);
  const auto has_same_text = [&](const auto* ends) {
    const char* const text = static_cast<const char*>(array_->buffers[2]);
    return std::equal(text + ends[row - 1], text + ends[row], text + ends[row],
                      text + ends[row + 1]);
  };
  return format_[0] == 'u' ? has_same_text(items_of<std::int32_t>(*array_))
                           : has_same_text(items_of<std::int64_t>(*array_));
}

/// Older writers store text as bytes. Any others, such as a UUID's, are given in hexadecimal.
void ArrowCells::spell_bytes(std::string_view bytes) {
  if (!format_.starts_with("w:") && is_utf8(bytes)) {
    text_ = bytes;
    return;
  }
  for (const char byte : bytes) text_ += fmt::format("{:02x}", byte & 0xff);
}

/// The format is "d:precision,scale", and the bytes a whole number of any width, the lowest first.
void ArrowCells::spell_decimal(std::string_view bytes) {
  std::vector<std::uint8_t> whole(bytes.begin(), bytes.end());
  const bool is_negative = !whole.empty() && whole.back() >= 0x80;
  for (int carry = 1;
       std::uint8_t & byte : std::span(whole).first(is_negative ? whole.size() : 0)) {
    carry += 0xff - byte;
    byte = static_cast<std::uint8_t>(carry);
    carry >>= 8;
  }
  const std::string_view after = format_.substr(format_.find(',') + 1);
  const int scale = number_from<int>(after.substr(0, after.find(','))).value_or(0);
  for (int digits = 0; !whole.empty() || digits <= scale; ++digits) {
    int rest = 0;
    for (auto byte = whole.rbegin(); byte != whole.rend(); ++byte) {
      rest = 256 * rest + *byte;
      *byte = static_cast<std::uint8_t>(rest / 10);
      rest %= 10;
    }
    while (!whole.empty() && whole.back() == 0) whole.pop_back();
    if (digits == scale && scale > 0) text_ += '.';
    text_ += static_cast<char>('0' + rest);
  }
  if (is_negative) text_ += '-';
  std::ranges::reverse(text_);
  if (scale < 0) text_ += fmt::format("e{}", -scale);
}

bool ArrowCells::read_numbers(std::span<double> numbers) const {
  if (array_ == nullptr || is_dictionary_ || !io::read_numbers(format_, *array_, numbers))
    return false;
  if (format_ != "f") return true;
  // In single precision 0.1 is 0.100000001, and its shortest digits give the 0.1 that was meant.
  for (double& number : numbers) {
    if (number == std::floor(number) && std::abs(number) < 1e7) continue;
    std::array<char, 32> digits{};
    const char* const end =
        fmt::format_to(digits.data(), FMT_COMPILE("{}"), static_cast<float>(number));
    number = number_from<double>({digits.data(), end}).value_or(number);
  }
  return true;
}

}  // namespace emmsp::io
