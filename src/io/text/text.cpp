#include "io/text/text.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/text/encodings.hpp"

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
  // The first two get this far only inside gzip.
  constexpr std::array<std::pair<std::string_view, const char*>, 7> formats{{
      {"PK\x03\x04", "a packed workbook or ZIP archive; unpack it first"},
      {"PAR1\x15", "a packed Parquet file; unpack it first"},
      {"%PDF-", "a PDF document; export the table as CSV"},
      {"BZh91AY", "packed with bzip2; unpack it first"},
      {"\xfd\x37zXZ", "packed with xz; unpack it first"},
      {"\x28\xb5\x2f\xfd", "packed with zstd; unpack it first"},
      {"<!DOCTYPE", "a web page; download the table as CSV"},
  }};
  for (const auto& [magic, what] : formats) {
    if (start.starts_with(magic)) refuse(file, 0, Message("this is {}", what));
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
    refuse(file, 0, "this is not a text file; save the table as CSV, or add {--encoding NAME}");
  }
  return {};
}

}  // namespace

bool is_utf8(std::string_view bytes) { return check_utf8(bytes).used == bytes.size(); }

Text::Text(ByteSource& source, const std::string& encoding)
    : bytes_(source), encoding_(iconv_name(encoding)) {
  fill();
  refuse_other_formats(source.name(), raw_);
  if (encoding.empty())
    encoding_ = encoding_from_start(source.name(), std::string_view(raw_).substr(0, 4096));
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
    if (whole.invalid || (at_end_ && whole.used < raw_.size())) encoding_ = detect_encoding(raw_);
    // Text that has no known encoding is refused where it stops being UTF-8.
    if (encoding_.empty()) encoding_ = "UTF-8";
    guessed_ = encoding_ != "UTF-8";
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
  while (is_first_piece_ && out.compare(before, order_mark.size(), order_mark) == 0)
    out.erase(before, order_mark.size());
  is_first_piece_ = false;
  finished_ = at_end_;
  if (!at_end_ && !broken_) fill();
  return true;
}

}  // namespace emmsp::io
