// The names of encodings, as iconv needs them.
#pragma once

#include <string>
#include <string_view>

namespace emmsp::io {

/// The encoding of text that is not UTF-8, by uchardet, or Windows-1252 where a few words fit that
/// too. Empty if it cannot tell.
std::string detect_encoding(std::string_view bytes);

/// Python's spelling of an encoding, such as latin-1 or utf_16_le, as iconv's. Others stay as they
/// are.
std::string iconv_name(const std::string& name);

}  // namespace emmsp::io
