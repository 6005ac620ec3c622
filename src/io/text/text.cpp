#include "io/text/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/words.hpp"
#include "io/message.hpp"

namespace emmsp::io {

namespace {

constexpr std::size_t piece_bytes = 1 << 16;

bool all_ascii(std::string_view bytes) {
  char merged = 0;
  for (const char byte : bytes) merged |= byte;
  return is_ascii(merged);
}

/// How far `bytes` are UTF-8, in the form that a Converter reports it.
Converter::Result check_utf8(std::string_view bytes) {
  constexpr std::size_t block = 16, longest_character = 4;
  std::size_t at = 0;
  while (at < bytes.size()) {
    while (at + block <= bytes.size() && all_ascii({&bytes[at], block})) at += block;
    while (at < bytes.size() && is_ascii(bytes[at])) ++at;
    while (at < bytes.size() && !is_ascii(bytes[at])) {
      utf8proc_int32_t code = 0;
      const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&bytes[at]),
                                         std::ssize(bytes.substr(at)), &code);
      if (size < 0) return {at, bytes.size() - at >= longest_character};
      at += size;
    }
  }
  return {at, false};
}

void refuse_other_formats(const std::string& file, std::string_view start) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> formats{{
      {"PK\x03\x04", "a ZIP archive or an Excel workbook; unpack it, or save it as CSV"},
      {"\xd0\xcf\x11\xe0", "an Excel workbook; save it as CSV"},
      {"PAR1\x15", "a Parquet file; save it as CSV"},
      {"%PDF-", "a PDF document; export the table as CSV"},
      {"BZh91AY", "packed with bzip2; unpack it first"},
      {"\xfd\x37zXZ", "packed with xz; unpack it first"},
      {"\x28\xb5\x2f\xfd", "packed with zstd; unpack it first"},
      {"<!DOCTYPE", "a web page; download the table as CSV"},
  }};
  for (const auto& [magic, what] : formats) {
    if (start.starts_with(magic)) refuse(file, 0, fmt::format("this is {}", what));
  }
}

/// The encoding that a byte-order mark names. Without one, UTF-16 shows by the zero byte in each
/// ASCII character. Empty if neither applies.
std::string encoding_from_start(const std::string& file, std::string_view start) {
  using namespace std::string_view_literals;
  if (start.starts_with("\xef\xbb\xbf")) return "UTF-8";
  if (start.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
  if (start.starts_with("\xff\xfe")) return "UTF-16LE";
  if (start.starts_with("\xfe\xff")) return "UTF-16BE";
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < start.size(); ++i) zeros[i % 2] += start[i] == '\0' ? 1 : 0;
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  if (4 * more > start.size() && 20 * fewer < more)
    return zeros[0] < zeros[1] ? "UTF-16LE" : "UTF-16BE";
  const auto is_binary = [](unsigned char c) { return c < '\t' || (c > '\r' && c < 0x1a); };
  if (20 * std::count_if(start.begin(), start.end(), is_binary) > std::ssize(start) + 40) {
    refuse(file, 0, "this is not a text file; save the table as CSV, or add --encoding NAME");
  }
  return {};
}

/// In Cyrillic text whole words are bytes above 0xc0. In Western European text such bytes are
/// single accented letters among ASCII ones.
const char* guess_code_page(std::string_view bytes) {
  const auto is_high_letter = [](unsigned char c) { return c >= 0xc0; };
  std::size_t together = 0, among_plain = 0;
  for (std::size_t i = 1; i < bytes.size(); ++i) {
    const bool left = is_high_letter(bytes[i - 1]), right = is_high_letter(bytes[i]);
    if (left && right) ++together;
    if ((left && is_letter(bytes[i])) || (right && is_letter(bytes[i - 1]))) ++among_plain;
  }
  return together > among_plain ? "Windows-1251" : "Windows-1252";
}

}  // namespace

Text::Text(Source& source, const std::string& encoding) : bytes_(source), encoding_(encoding) {
  fill();
  refuse_other_formats(source.name(), raw_);
  if (encoding.empty())
    encoding_ = encoding_from_start(source.name(), std::string_view(raw_).substr(0, 4096));
  if (is_one_of(lowercase(encoding), "utf-8 utf8 utf-8-sig")) encoding_ = "UTF-8";
  if (!encoding_.empty()) choose_encoding();
}

void Text::fill() {
  const std::size_t kept = raw_.size();
  raw_.resize(kept + piece_bytes);
  const std::size_t count = bytes_.read({raw_.data() + kept, piece_bytes});
  raw_.resize(kept + count);
  at_end_ = count < piece_bytes;
}

void Text::choose_encoding() {
  if (encoding_.empty()) {
    if (!at_end_) fill();  // More text to judge by, and no letter cut in two.
    const auto whole = check_utf8(raw_);
    guessed_ = whole.invalid || (at_end_ && whole.used < raw_.size());
    encoding_ = guessed_ ? guess_code_page(raw_) : "UTF-8";
  }
  if (encoding_ != "UTF-8") converter_ = std::make_unique<Converter>("UTF-8", encoding_);
}

void Text::decode(std::string& out) {
  if (!converter_ && all_ascii(raw_)) {
    out += raw_;
    raw_.clear();
    return;
  }
  if (encoding_.empty()) choose_encoding();
  const auto result = converter_ ? converter_->convert(raw_, out) : check_utf8(raw_);
  if (!converter_) out.append(raw_, 0, result.used);
  raw_.erase(0, result.used);
  broken_ = result.invalid || (at_end_ && !raw_.empty());
  if (at_end_ && converter_) converter_->finish(out);
}

bool Text::read(std::string& out) {
  if (broken_ || finished_) return false;
  const std::size_t before = out.size();
  decode(out);
  constexpr std::string_view order_mark = "\ufeff";
  while (pieces_read_ == 0 && out.compare(before, order_mark.size(), order_mark) == 0)
    out.erase(before, order_mark.size());
  ++pieces_read_;
  finished_ = at_end_;
  if (!at_end_ && !broken_) fill();
  return true;
}

std::string encoding_advice(Source& source, std::size_t pieces) {
  constexpr std::array<std::pair<const char*, const char*>, 7> usual{
      {{"utf-8", "Unicode"},
       {"cp932", "Japanese"},
       {"cp949", "Korean"},
       {"gb18030", "Chinese"},
       {"windows-1250", "Central European"},
       {"windows-1251", "Cyrillic"},
       {"latin1", "Western European"}}};
  std::string advice;
  for (const auto& [name, users] : usual) {
    Text text(source, name);
    for (std::string piece; text.pieces_read() <= pieces && text.read(piece);) piece.clear();
    if (!text.is_broken())
      advice += fmt::format("{}--encoding {} ({})", advice.empty() ? "" : ", or ", name, users);
  }
  return advice;
}

}  // namespace emmsp::io
