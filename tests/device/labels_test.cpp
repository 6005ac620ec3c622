#include <algorithm>
#include <set>

#include "support/catch.hpp"
#include "support/sandbox.hpp"

namespace emmsp {
namespace {

std::set<std::string> labels_of(const std::string& commands) {
  const test::Finished run = test::Sandbox().run(
      "set -e; tool=--kokkos-tools-libs=$EMMSP_BIN/../tests/bin/label_printer.so\n"
      "bikes=$EMMSP_CHECKOUT/data/bike_sharing.csv\n" +
      commands);
  INFO(run.err.substr(run.err.size() - std::min<std::size_t>(run.err.size(), 500)));
  REQUIRE(run.status == 0);
  std::set<std::string> labels;
  for (const std::string& line : test::split(run.err, '\n')) {
    if (line.starts_with("label ")) labels.insert(line.substr(6));
  }
  return labels;
}

bool names_module_and_step(const std::string& label) {
  const auto parts = test::split(label, ':');
  return parts.size() == 5 && parts[0] == "emmsp" && !parts[2].empty() && !parts[4].empty();
}

/// Kokkos has kernels and buffers of its own. Release 3 shows its scratch memory as unlabelled.
bool is_kokkos_own(const std::string& label) {
  return label.starts_with("Kokkos::") || label == "[unlabeled]";
}

TEST_CASE("Kokkos Tools see every kernel and View as emmsp::module::step") {
  const auto labels = labels_of(R"(
    emmsp backtest "$bikes" --origins 2 --exog holiday "$tool"
    emmsp forecast "$bikes" --window 12 --summarize max "$tool"
    emmsp forecast "$bikes" --model analog --window 6 "$tool"
    emmsp tune "$bikes" --origins 30 "$tool"
    emmsp backtest "$bikes" --model classic --step 1 --window 900 --origins all --stride 1 --level none --baselines none "$tool"
    emmsp-bench search --parts seasonal --points 2e4 --repeats 1 "$tool"
    emmsp-bench tiling --points 2000 --queries 2 --repeats 1 "$tool"
    emmsp-bench primes --limit 1e5 --repeats 1 "$tool"
  )");
  for (const std::string& label : labels) {
    CAPTURE(label);
    CHECK((names_module_and_step(label) || is_kokkos_own(label)));
  }
  for (const char* label : {"emmsp::search::score",       "emmsp::analog::rerank",
                            "emmsp::search::tiled_scan",  "emmsp::search::diagonal_sweep",
                            "emmsp::search::nested_scan", "emmsp::fit::affine",
                            "emmsp::fit::small_ridge",    "emmsp::fit::ridge",
                            "emmsp::engine::neighbors",   "emmsp::fit::post_ridge",
                            "emmsp::fit::tabulate_waves", "emmsp::fit::tabulate_gains",
                            "emmsp::fit::bank_frames",    "emmsp::fit::sum_grams",
                            "emmsp::fit::weigh_rows",     "emmsp::fit::solve_effects",
                            "emmsp::fit::filter_bank",    "emmsp::fit::phase_quantiles",
                            "emmsp::fit::random_walk",    "emmsp::fit::combine",
                            "emmsp::fit::summarize",      "emmsp::engine::slots",
                            "emmsp::search::cycle_scan"}) {
    CAPTURE(label);
    CHECK(labels.contains(label));
  }
}

}  // namespace
}  // namespace emmsp
