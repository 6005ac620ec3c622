// One pass over a source's bytes, unpacked if they are gzip.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "io/text/source.hpp"

namespace emmsp::io {

/// Refuses a file that has grown past the limits. `remedy` is a Message's pattern.
void check_unpacked(const std::string& file, std::uint64_t packed, std::uint64_t unpacked,
                    const char* remedy);

class Bytes {
 public:
  explicit Bytes(ByteSource& source);
  ~Bytes();

  /// Fills `out`, and gives how many bytes there were: fewer only at the end.
  std::size_t read(std::span<char> out);

  [[nodiscard]] bool is_packed() const { return gzip_ != nullptr; }

  /// Of the file as it is stored. Nothing for a pipe.
  [[nodiscard]] std::optional<double> share_read() const {
    if (!source_.has_known_size() || offset_ == 0) return std::nullopt;
    return static_cast<double>(offset_) / static_cast<double>(source_.size());
  }

 private:
  struct Gzip;

  std::size_t unpack(std::span<char> out);

  ByteSource& source_;
  std::uint64_t offset_ = 0;
  std::uint64_t unpacked_ = 0;
  std::unique_ptr<Gzip> gzip_;
};

}  // namespace emmsp::io
