// One pass over a file as valid UTF-8, whatever its encoding.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/text/bytes.hpp"
#include "io/text/converter.hpp"

namespace emmsp::io {

bool is_utf8(std::string_view bytes);

class Text {
 public:
  /// If `encoding` is empty it is detected: UTF-16 from the start of the file, and UTF-8 or a code
  /// page from the first bytes that are not ASCII.
  Text(ByteSource& source, const std::string& encoding);

  /// Appends the next piece. False at the end, or if is_broken().
  bool read(std::string& out);

  /// Whether the bytes after those read are not valid in the encoding.
  [[nodiscard]] bool is_broken() const { return broken_; }

  /// The encoding as far as the file has been read. Plain ASCII counts as UTF-8.
  [[nodiscard]] std::string encoding() const { return encoding_.empty() ? "UTF-8" : encoding_; }

  /// Whether the encoding was detected from the letters that the text seems to hold.
  [[nodiscard]] bool is_guessed() const { return guessed_; }

  [[nodiscard]] bool is_packed() const { return bytes_.is_packed(); }
  [[nodiscard]] std::optional<double> share_read() const { return bytes_.share_read(); }

 private:
  void fill();
  void choose_encoding();
  void decode(std::string& out);

  Bytes bytes_;
  std::string encoding_;
  std::unique_ptr<Converter> converter_;  ///< Null for UTF-8.
  std::string raw_;                       ///< Read but not yet decoded.
  bool is_first_piece_ = true;
  bool at_end_ = false;    ///< `raw_` holds the last bytes.
  bool finished_ = false;  ///< And those have been decoded.
  bool broken_ = false;
  bool guessed_ = false;
};

}  // namespace emmsp::io
