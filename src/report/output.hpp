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

  /// A new file that has its name from the start and keeps what was written, as a log does.
  struct InPlace {};
  Output(const std::string& path, InPlace);

  ~Output() override;

  void write(std::string_view bytes) override;

  /// Puts the bytes so far on the disk.
  void sync();

  /// Puts the bytes on the disk, which may turn out to be full. A command with several outputs
  /// closes them all before it commits any.
  void close();
  void commit();

  /// Commits unless the name is taken, and says whether it did. Of many hosts at once, one does.
  bool commit_if_new();

  [[nodiscard]] bool is_terminal() const;
  [[nodiscard]] int line_width() const override;

 private:
  void open_temporary();
  [[noreturn]] void fail() const;

  std::string name_;
  std::string target_;
  std::string temporary_;
  int descriptor_ = -1;
  std::size_t unpushed_ = 0;  ///< Bytes written since the disk was last told to start on them.
};

/// Whether an Output made a file of this name, which stays behind only after SIGKILL.
bool is_temporary_name(const std::string& file_name);

/// Removes the temporary file of every open Output. Safe in a signal handler.
void remove_temporary_files() noexcept;

}  // namespace emmsp::report
