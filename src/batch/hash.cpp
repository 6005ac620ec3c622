#include "batch/hash.hpp"

#define XXH_INLINE_ALL  // So that the program needs no further library when it runs.
#define XXH_NO_XXH3
#include <fmt/core.h>
#include <xxhash.h>

#include <fstream>
#include <vector>

namespace emmsp::batch {

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed) {
  return XXH64(bytes.data(), bytes.size(), seed);
}

std::uint64_t hash_of_file(const std::string& path) {
  XXH64_state_t state;
  XXH64_reset(&state, 0);
  std::ifstream file(path, std::ios::binary);
  std::vector<char> block(1 << 16);
  while (file) {
    file.read(block.data(), std::ssize(block));
    XXH64_update(&state, block.data(), file.gcount());
  }
  return XXH64_digest(&state);
}

std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace emmsp::batch
