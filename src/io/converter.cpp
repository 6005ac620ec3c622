#include "io/converter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdint>

#include "core/words.hpp"
#include "io/message.hpp"

namespace emmsp::io {

Converter::Converter(const char* to, const std::string& from)
    : handle_(iconv_open(to, from.c_str())) {
  if (reinterpret_cast<std::intptr_t>(handle_) != -1) return;
  throw Error(Error::Kind::usage,
              fmt::format("--encoding {} is unknown; `iconv -l` lists the names", cite(from)));
}

Converter::Result Converter::convert(std::string& in, std::string& out) {
  const std::size_t before = out.size();
  out.resize(before + 4 * in.size());
  char* from = in.data();
  char* to = out.data() + before;
  std::size_t in_left = in.size(), out_left = 4 * in.size();
  const bool stopped =
      iconv(handle_, &from, &in_left, &to, &out_left) == static_cast<std::size_t>(-1);
  const bool invalid = stopped && errno != EINVAL;
  out.resize(out.size() - out_left);
  return {in.size() - in_left, invalid};
}

std::string without_accents(std::string text) {
  if (std::all_of(text.begin(), text.end(), is_ascii) || unicode_locale() == nullptr) return text;
  Converter converter("ASCII//TRANSLIT", "UTF-8");
  std::string plain;
  // iconv takes its spellings from the thread's locale.
  const locale_t before = uselocale(unicode_locale());
  const bool invalid = converter.convert(text, plain).invalid;
  uselocale(before);
  return invalid || plain.find('?') != std::string::npos ? text : plain;
}

}  // namespace emmsp::io
