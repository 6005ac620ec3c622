#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "report/sink.hpp"

namespace emmsp::report {

/// For a library that writes only to a path. The file has no name of its own, so it is gone however
/// the program ends, and the real output is still written whole or not at all.
class ScratchFile {
 public:
  ScratchFile();

  [[nodiscard]] std::string path() const;
  void copy_to(Sink& sink) const;

  /// Throws the error for a failure to write it.
  [[noreturn]] static void fail(const std::string& why);

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace emmsp::report
