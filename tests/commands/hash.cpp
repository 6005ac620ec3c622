#include "commands/hash.hpp"

#include "support/catch.hpp"

namespace emmsp::commands {

TEST_CASE("hashes are those of xxhsum") {
  CHECK(hash_text(hash_of("emmsp")) == "c557adf8554e8c72");
}

}  // namespace emmsp::commands
