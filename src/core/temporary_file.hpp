// A file with no name, so that it is gone however the program ends.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "core/setting.hpp"

namespace emmsp {

/// Opens one under TMPDIR, else /tmp. Gives null, with errno set, if it cannot.
inline std::FILE* open_temporary() {
  const std::string_view folder = environment("TMPDIR");
  std::string path = std::string(folder.empty() ? "/tmp" : folder) + "/emmsp-XXXXXX";
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0) return nullptr;
  unlink(path.c_str());
  return fdopen(descriptor, "w+b");
}

}  // namespace emmsp
