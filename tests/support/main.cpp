#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"
#include "support/skip.hpp"

int main(int argc, char** argv) {
  Catch::Session session;
  // Catch2 2 returns the number of failed checks, which could equal the status of a skip.
  if (session.run(argc, argv) != 0) return 1;
  // CTest names each case that it runs. A run of a whole program passes if all that ran passed.
  const bool is_selection = !session.configData().testsOrTags.empty();
  return is_selection && emmsp::test::skipped_cases > 0 ? EMMSP_SKIP_STATUS : 0;
}
