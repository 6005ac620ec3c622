#include "io/text/converter.hpp"

#include <cerrno>
#include <cstdint>

#include "io/base/message.hpp"

namespace emmsp::io {

Converter::Converter(const char* to, const std::string& from)
    : handle_(iconv_open(to, from.c_str())) {
  if (reinterpret_cast<std::intptr_t>(handle_) != -1) return;
  throw MessageError(Error::Kind::usage,
                     Message("{--encoding} {} is unknown; `iconv -l` lists the names", cite(from)));
}

Converter::Result Converter::convert(std::string& in, std::string& out) {
  char* from = in.data();
  std::size_t in_left = in.size();
  const int error = run(&from, &in_left, out);
  return {in.size() - in_left, error != 0 && error != EINVAL};
}

void Converter::finish(std::string& out) { run(nullptr, nullptr, out); }

int Converter::run(char** from, std::size_t* in_left, std::string& out) {
  while (true) {
    std::size_t room = 64 + (in_left != nullptr ? 3 * *in_left : 0);
    out.resize(out.size() + room);
    char* to = out.data() + out.size() - room;
    const bool stopped = iconv(handle_, from, in_left, &to, &room) == static_cast<std::size_t>(-1);
    const int error = stopped ? errno : 0;
    out.resize(out.size() - room);
    if (error != E2BIG) return error;
  }
}

}  // namespace emmsp::io
