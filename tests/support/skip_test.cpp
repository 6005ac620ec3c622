// The exit statuses from which CTest tells passed, failed and skipped tests apart.
#include "support/skip.hpp"

#include "support/catch.hpp"
#include "support/sandbox.hpp"

namespace emmsp::test {

// The tag hides these two from CTest.
TEST_CASE("needs the shared folder", "[.]") {
  if (lacks_shared("data")) return;
  CHECK(exists(shared_folder() / "data"));
}

TEST_CASE("fails and then skips", "[.]") {
  for (int i = 0; i < EMMSP_SKIP_STATUS; ++i) FAIL_CHECK();
  skip("on purpose");
}

TEST_CASE("a case that lacks the shared folder is skipped, and a skip hides no failure") {
  const Sandbox sandbox;
  const auto status_of = [&](const std::string& name) {
    const std::string self = std::filesystem::canonical("/proc/self/exe");
    return sandbox.run("EMMSP_SHARED=. '" + self + "' '" + name + "'").status;
  };
  CHECK(status_of("needs the shared folder") == EMMSP_SKIP_STATUS);
  CHECK(status_of("fails and then skips") == 1);
  std::filesystem::create_directory(sandbox.path("data"));
  CHECK(status_of("needs the shared folder") == 0);
}

}  // namespace emmsp::test
