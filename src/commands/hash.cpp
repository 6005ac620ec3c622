#include "commands/hash.hpp"

#define XXH_INLINE_ALL  // So that the program needs no further library when it runs.
#define XXH_NO_XXH3
#include <fmt/core.h>
#include <xxhash.h>

#include <filesystem>
#include <fstream>
#include <vector>

#include "io/formats/parquet_parts.hpp"

namespace emmsp::commands {

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed) {
  return XXH64(bytes.data(), bytes.size(), seed);
}

struct Hasher::State : XXH64_state_t {};

Hasher::Hasher() : state_(std::make_unique<State>()) { XXH64_reset(state_.get(), 0); }

Hasher::~Hasher() = default;

void Hasher::add(std::string_view bytes) { XXH64_update(state_.get(), bytes.data(), bytes.size()); }

std::uint64_t Hasher::hash() const { return XXH64_digest(state_.get()); }

std::uint64_t hash_of_file(const std::string& path) {
  Hasher hasher;
  std::vector<char> block(1 << 16);
  for (const std::string& part : io::files_of_table(path)) {
    // The names of a part's folders may hold its ids.
    if (part != path) hasher.add(std::filesystem::path(part).lexically_relative(path).string());
    for (std::ifstream file(part, std::ios::binary); file;) {
      file.read(block.data(), std::ssize(block));
      hasher.add({block.data(), static_cast<std::size_t>(file.gcount())});
    }
  }
  return hasher.hash();
}

std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace emmsp::commands
