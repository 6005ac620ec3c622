// XXH64, which `xxhsum` also prints. It detects accidental changes, and is not cryptographic.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace emmsp::commands {

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed = 0);

/// Hashes bytes that come in pieces.
class Hasher {
 public:
  Hasher();
  ~Hasher();

  void add(std::string_view bytes);
  [[nodiscard]] std::uint64_t hash() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Hashes as much of the file as can be read. Reporting an unreadable file is left to the caller.
std::uint64_t hash_of_file(const std::string& path);

/// Sixteen hexadecimal digits.
std::string hash_text(std::uint64_t hash);

}  // namespace emmsp::commands
