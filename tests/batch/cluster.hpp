#pragma once

#include <numeric>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/sandbox.hpp"
#include "support/skip.hpp"

namespace emmsp::test {

inline bool has_mpi() { return !std::string(EMMSP_MPIEXEC).empty(); }

/// A sandbox whose scripts have prelude.sh's functions, and whose batches go to `out`.
class Cluster : public Sandbox {
 public:
  /// Makes in.csv with that many series, and expected.csv by `emmsp forecast`.
  explicit Cluster(int series = 0) {
    if (series == 0) return;
    expect("series " + std::to_string(series) + " >in.csv; emmsp forecast in.csv >expected.csv");
  }

  /// Requires the script's status, and `words` on standard error.
  Finished expect(const std::string& script, int status = 0, const std::string& words = "") const {
    Finished finished =
        run("MPIEXEC='" EMMSP_MPIEXEC "'; . \"$EMMSP_CHECKOUT/tests/batch/prelude.sh\"\n" + script);
    INFO(script << "\n" << finished.out << finished.err);
    REQUIRE(finished.status == status);
    CHECK(has(finished.err, words));
    return finished;
  }

  [[nodiscard]] bool holds(const std::string& name) const {
    return std::filesystem::exists(path(name));
  }

  void check_forecasts() const { expect("cmp expected.csv out/forecasts.csv"); }

  /// The number under `key` for each worker in the manifest.
  [[nodiscard]] std::vector<int> of_workers(const std::string& key) const {
    const std::string manifest = read("out/manifest.json");
    const std::string label = '"' + key + "\": ";
    std::vector<int> numbers;
    auto at = manifest.find("\"workers\"");
    while ((at = manifest.find(label, at)) != std::string::npos) {
      numbers.push_back(std::stoi(manifest.substr(at += label.size())));
    }
    return numbers;
  }

  /// More than the batch has, if any was forecast twice.
  [[nodiscard]] int series_in_journals() const {
    const std::vector<int> counts = of_workers("series");
    return std::accumulate(counts.begin(), counts.end(), 0);
  }
};

}  // namespace emmsp::test
