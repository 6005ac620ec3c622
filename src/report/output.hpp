// A destination that is either written whole or left as it was.
#pragma once

#include <string>
#include <string_view>

#include "report/sink.hpp"

namespace emmsp::report {

/// A regular file is written under a temporary name and takes its own at `commit`. A symbolic link
/// keeps pointing at it. Pipes, devices and open descriptors (/dev/stdout) are written in place.
/// Every failure throws Error. Writes are not buffered.
class Output final : public Sink {
 public:
  /// An empty path or "-" is standard output. Open early, so that a bad path wastes no work.
  explicit Output(const std::string& path);
  ~Output() override;

  void write(std::string_view bytes) override;

  /// Puts the bytes on the disk, which may turn out to be full. A command with several outputs
  /// closes them all before it commits any.
  void close();
  void commit();

  [[nodiscard]] bool is_terminal() const;

 private:
  void open_temporary();
  [[noreturn]] void fail() const;

  std::string name_;
  std::string target_;
  std::string temporary_;
  int descriptor_ = -1;
};

/// Removes the temporary file of every open Output. Safe in a signal handler.
void remove_temporary_files() noexcept;

}  // namespace emmsp::report
