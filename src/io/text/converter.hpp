// Converts text between encodings with iconv, a piece at a time.
#pragma once

#include <iconv.h>

#include <cstddef>
#include <string>

namespace emmsp::io {

class Converter {
 public:
  /// Throws a usage error for an unknown encoding.
  Converter(const char* to, const std::string& from);
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { iconv_close(handle_); }

  struct Result {
    std::size_t used = 0;  ///< Short of all if `invalid`, or if `in` ends inside a character.
    bool invalid = false;
  };

  /// Appends as much of `in` as it can to `out`.
  Result convert(std::string& in, std::string& out);

  /// Appends what iconv still holds at the end of the text. Hebrew and Vietnamese code pages keep
  /// each letter back until they know that no accent follows it.
  void finish(std::string& out);

 private:
  /// Calls iconv until its output fits, and gives its errno, or 0.
  int run(char** from, std::size_t* in_left, std::string& out);

  iconv_t handle_;
};

}  // namespace emmsp::io
