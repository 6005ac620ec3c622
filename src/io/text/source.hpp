// A file's raw bytes, which can be read at any offset. The reader makes several passes, so what
// comes from a pipe is kept.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/base/message.hpp"

namespace emmsp::io {

class ByteSource {
 public:
  /// Opens a file, or standard input for "-".
  explicit ByteSource(const std::string& path);

  /// Bytes that are in memory already.
  ByteSource(Origin file, std::string bytes);

  /// Bytes that are made only as far as they are read. `make` appends the next ones, and gives
  /// false if there are none.
  ByteSource(Origin file, std::function<bool(std::string&)> make);

  /// Adds to bytes that were in memory. Many go to a temporary file, as those of a pipe do.
  void append(std::string_view bytes);

  /// Makes size() that of the whole, also for a pipe.
  void read_to_end();

  /// Fills `out` with the bytes at `offset`, and gives how many there were: fewer only at the end.
  /// Throws Error if the file has changed since it was opened. Any thread may call it.
  std::size_t read(std::uint64_t offset, std::span<char> out);

  [[nodiscard]] const std::string& name() const { return origin.name; }

  /// The number of bytes, or for a pipe those seen so far.
  [[nodiscard]] std::uint64_t size() const {
    const std::lock_guard lock(mutex_);
    return kept();
  }

  [[nodiscard]] bool has_known_size() const { return has_known_size_; }

  Origin origin;
  /// Set if the format stores its columns apart. It gives the text with all other columns empty.
  std::function<std::unique_ptr<ByteSource>(const std::vector<int>& columns)> only_columns;

 private:
  struct Closer {
    void operator()(std::FILE* file) const;
  };
  using File = std::unique_ptr<std::FILE, Closer>;

  [[nodiscard]] std::uint64_t kept() const { return head_.size() + stored_; }
  void keep_from_pipe(std::uint64_t wanted);
  void spill(std::span<const char> bytes);
  void check_size() const;
  void check_unchanged(std::FILE* file) const;
  [[noreturn]] void fail(const char* action) const;

  bool has_known_size_ = true;
  mutable std::mutex mutex_;
  std::function<bool(std::string&)> make_;
  File pipe_;         ///< Null for a regular file, and once the pipe has ended.
  std::string head_;  ///< The first bytes of a pipe.
  File store_;        ///< A regular file, or a temporary one with the rest of a pipe.
  std::uint64_t stored_ = 0;
  bool is_copy_ = false;                    ///< `store_` is the temporary file.
  std::optional<struct stat> when_opened_;  ///< Of a regular file.
};

}  // namespace emmsp::io
