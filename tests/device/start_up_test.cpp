#include "support/catch.hpp"
#include "support/sandbox.hpp"
#include "support/skip.hpp"

namespace emmsp {
namespace {

TEST_CASE("a flag that Kokkos would abort on is a usage error") {
  for (const std::string flags :
       {"--kokkos-num-threads=many", "--kokkos-num-threads=9999", "--kokkos-device-id=99",
        "--device 99", "--kokkos-tools-libs=absent.so", "--kokkos-unheard-of"}) {
    const test::Finished run = test::Sandbox().run("emmsp info " + flags);
    CAPTURE(flags, run.err);
    CHECK(run.status == 2);
    CHECK(run.out.empty());
  }
}

TEST_CASE("threads may be named in each way that Kokkos users know") {
  for (const std::string command :
       {"emmsp info --threads 1", "emmsp info --kokkos-threads=1",
        "emmsp info --kokkos-num-threads=1", "KOKKOS_NUM_THREADS=1 emmsp info",
        "KOKKOS_NUM_THREADS=2 emmsp info --threads 1", "OMP_NUM_THREADS=1 emmsp info",
        "SLURM_CPUS_PER_TASK=1 emmsp info"}) {
    const test::Finished run = test::Sandbox().run("unset OMP_NUM_THREADS; " + command);
    CAPTURE(command, run.out);
    CHECK(test::has(run.out, "threads,1\n"));
    CHECK(run.err.empty());
  }
}

TEST_CASE("threads sleep while they wait, unless the user has chosen a policy") {
  const auto settings = [](const std::string& policy) {
    return test::Sandbox()
        .run("unset OMP_WAIT_POLICY GOMP_SPINCOUNT; OMP_DISPLAY_ENV=verbose " + policy +
             " emmsp info")
        .err;
  };
  if (!test::has(settings(""), "GOMP_SPINCOUNT")) return test::skip("this build has no GNU OpenMP");
  CHECK(test::has(settings(""), "GOMP_SPINCOUNT = '10000'"));
  CHECK(test::has(settings("OMP_WAIT_POLICY=active"), "GOMP_SPINCOUNT = '30000000000'"));
}

TEST_CASE("OpenMP settings that withhold threads change no result") {
  const std::string command =
      "emmsp backtest $EMMSP_CHECKOUT/data/bike_sharing.csv --origins 2 --window 24 --threads 5";
  const test::Finished plain = test::Sandbox().run(command);
  REQUIRE(plain.status == 0);
  for (const std::string setting : {"OMP_THREAD_LIMIT=1 ", "OMP_THREAD_LIMIT=2 ",
                                    "OMP_DYNAMIC=true ", "OMP_MAX_ACTIVE_LEVELS=0 "}) {
    const test::Finished run = test::Sandbox().run(setting + command);
    CAPTURE(setting, run.err);
    CHECK(run.status == 0);
    CHECK(run.out == plain.out);
  }
}

}  // namespace
}  // namespace emmsp
