#include "batch/plan/unchanged.hpp"

#include "emmsp/error.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

namespace emmsp::batch {

TEST_CASE("an input that is written while it is read is refused, even if it ends up the same") {
  const test::Sandbox sandbox;
  const auto error_of = [&](const std::string& script, bool read_fails) -> std::string {
    // The pause is for file systems whose clock ticks only every few milliseconds.
    sandbox.run("echo 1 >in.csv; cp -p in.csv copy; sleep 0.02");
    try {
      read_unchanged(sandbox.path("in.csv"), [&] {
        sandbox.run(script);
        if (read_fails) throw Error(Error::Kind::data, "bad data");
      });
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  };
  CHECK(error_of("cat in.csv", false).empty());
  CHECK(error_of("cat in.csv", true) == "bad data");
  for (const std::string script : {"cp -p copy in.csv", "mv copy in.csv", "rm in.csv"}) {
    INFO(script);
    CHECK(test::has(error_of(script, false), "in.csv changed while the batch ran"));
    CHECK(test::has(error_of(script, true), "in.csv changed while the batch ran"));
  }
}

}  // namespace emmsp::batch
