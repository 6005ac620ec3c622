#include <algorithm>
#include <cmath>
#include <random>

#include "engine/oracle.hpp"
#include "engine/samples.hpp"
#include "support/catch.hpp"

namespace emmsp {
namespace {

using engine::FitKind;

constexpr ScanKind all_scans[] = {ScanKind::direct, ScanKind::tiled,  ScanKind::diagonal,
                                  ScanKind::nested, ScanKind::cycles, ScanKind::cheapest};

using Matches = std::vector<std::pair<int, double>>;

std::vector<Matches> found_by(ScanKind scan, const oracle::Data& data,
                              const std::vector<Request>& requests, FitKind model) {
  const engine::History history = data.history();
  const auto results = engine::Engine({&history, 1}).run(requests, {model, false, true, scan});
  std::vector<Matches> found(requests.size());
  for (std::size_t i = 0; i < requests.size(); ++i) {
    for (int k = 0; k < results.used[i]; ++k) {
      const Neighbor& match = results.matches[results.first_match[i] + k];
      found[i].emplace_back(match.lag, match.r);
    }
  }
  return found;
}

/// The oracle sums in another order, so a score may be one step off. Only such a difference excuses
/// another choice of windows.
void require_agreement(const Matches& found, const std::vector<oracle::Scored>& all,
                       int neighbors) {
  const std::size_t wanted = std::min<std::size_t>(all.size(), neighbors);
  REQUIRE(found.size() == wanted);
  REQUIRE(std::is_sorted(found.begin(), found.end()));
  for (const auto& match : found) {
    const auto same = std::find_if(all.begin(), all.end(),
                                   [&](const auto& other) { return other.lag == match.first; });
    REQUIRE(same != all.end());
    REQUIRE(std::abs(match.second - same->r) <= 0x1p-40);
    if (static_cast<std::size_t>(same - all.begin()) < wanted) continue;
    const double behind = all[wanted - 1].rank - same->rank;
    REQUIRE(behind <= 0x1p-40);
    REQUIRE((behind > 0 || match.second != same->r));
  }
}

/// All scans must agree to the bit on every request, and with the oracle on `checked` of them.
void require_exact(const oracle::Data& data, const std::vector<Request>& requests, FitKind model,
                   std::size_t checked = 6) {
  const auto direct = found_by(ScanKind::direct, data, requests, model);
  for (std::size_t sample = 0; sample < checked; ++sample) {
    const std::size_t i = (requests.size() - 1) * (sample + 1) / checked;
    CAPTURE(requests[i].origin);
    require_agreement(direct[i], oracle::search(data, requests[i], model), requests[i].neighbors);
  }
  for (const ScanKind scan : all_scans) {
    const auto found = found_by(scan, data, requests, model);
    const auto differs = std::mismatch(found.begin(), found.end(), direct.begin()).first;
    const int differing_origin =
        differs == found.end() ? 0 : requests[differs - found.begin()].origin;
    CAPTURE(scan);
    REQUIRE(differing_origin == 0);
  }
}

std::vector<Request> at_origins(Request shape, int first, int last, int stride = 1) {
  std::vector<Request> requests;
  for (shape.origin = first; shape.origin <= last; shape.origin += stride)
    requests.push_back(shape);
  return requests;
}

int lag_at_end(ScanKind scan, const std::vector<double>& values, int window,
               FitKind model = FitKind::affine) {
  const Request request{.origin = static_cast<int>(values.size()), .horizon = 5, .window = window};
  return found_by(scan, {values}, {request}, model).at(0).at(0).first;
}

TEST_CASE("every scan finds the oracle's windows on random shapes") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const auto between = [&](int low, int high) {
      return std::uniform_int_distribution(low, high)(random);
    };
    const int count = between(2, seed % 2 == 0 ? 60 : 3500);
    const Request shape{.horizon = between(1, 30),
                        .window = between(1, std::min(count, 200)),
                        .step = seed % 3 == 0 ? between(1, 30) : 1,
                        .neighbors = seed % 4 == 3 ? between(2, 400) : 1};
    const int stride = between(1, 3);
    const int first = std::max(shape.window, count - stride * (shape.neighbors > 1 ? 4 : 90));
    CAPTURE(seed, count, shape.horizon, shape.window, shape.step, shape.neighbors, stride);
    for (const FitKind model : {FitKind::affine, FitKind::ridge}) {
      require_exact({samples::ordinary(count, seed)}, at_origins(shape, first, count, stride),
                    model);
    }
  }
}

TEST_CASE("every scan finds the best window of every origin in the hard cases") {
  constexpr int count = 2400;
  for (const auto& sample : samples::hard_cases(count)) {
    for (const int step : {1, 3}) {
      CAPTURE(sample.first, step);
      require_exact(sample.second,
                    at_origins({.horizon = 4, .window = 40, .step = step}, count - 450, count),
                    FitKind::affine, 20);
    }
  }
}

TEST_CASE("every scan finds the best 400 windows in the hard cases") {
  constexpr int count = 12000;
  for (const auto& sample : samples::hard_cases(count)) {
    for (const FitKind model : {FitKind::affine, FitKind::ridge}) {
      CAPTURE(sample.first, model);
      require_exact(
          sample.second,
          at_origins({.horizon = 4, .window = 30, .neighbors = 400}, count - 100, count, 100),
          model, 2);
    }
  }
}

TEST_CASE("windows of whole cycles are found at any stride of the origins", "[small]") {
  for (unsigned seed = 0; seed < 24; ++seed) {
    std::mt19937 random(seed);
    const auto between = [&](int low, int high) {
      return std::uniform_int_distribution(low, high)(random);
    };
    const int step = between(4, 13);
    const Request shape{.horizon = between(1, 30),
                        .window = step * between(1, 16),
                        .step = step,
                        .neighbors = seed % 2 == 0 ? between(2, 40) : 1};
    const int count = shape.window + step * between(0, 260);
    const int stride = seed % 3 == 0 ? between(1, 9) : step * between(1, 3);
    const int first = std::max(shape.window, count - 40 * stride);
    CAPTURE(seed, count, shape.horizon, shape.window, step, shape.neighbors, stride);
    require_exact({samples::ordinary(count, seed)}, at_origins(shape, first, count, stride),
                  seed % 4 < 2 ? FitKind::ridge : FitKind::affine, 2);
  }
}

TEST_CASE("windows of whole cycles are found in the hard cases") {
  constexpr int count = 6000;
  for (const auto& sample : samples::hard_cases(count)) {
    std::vector<Request> requests;
    for (const int window : {6, 42}) {
      for (const int neighbors : {1, 50}) {
        const auto more = at_origins({0, 0, 4, window, 6, neighbors}, count - 240, count, 12);
        requests.insert(requests.end(), more.begin(), more.end());
      }
    }
    for (const FitKind model : {FitKind::affine, FitKind::ridge}) {
      CAPTURE(sample.first, model);
      require_exact(sample.second, requests, model, 4);
    }
  }
}

TEST_CASE("every scan serves every origin from the first") {
  require_exact({samples::ordinary(2500, 3)}, at_origins({.horizon = 2, .window = 17}, 17, 2500),
                FitKind::affine, 30);
}

TEST_CASE("a window may be longer than scratch memory") {
  require_exact({samples::ordinary(16500, 4)},
                at_origins({.horizon = 3, .window = 14000}, 16498, 16500), FitKind::affine, 1);
}

TEST_CASE("windows of many lengths at one origin share a scan") {
  for (const auto& sample : samples::hard_cases(1500)) {
    std::vector<Request> requests;
    for (const int origin : {400, 1490, 1500}) {
      for (int window = 2; window < 400; window += 37) {
        requests.push_back(
            {.origin = origin, .horizon = 6, .window = window, .step = 6, .neighbors = 2});
      }
    }
    CAPTURE(sample.first);
    require_exact(sample.second, requests, FitKind::affine);
  }
}

TEST_CASE("a copy beats a more recent near copy that single precision cannot tell from it") {
  std::vector<double> values = samples::ordinary(5000, 5);
  for (int i = 0; i < 100; ++i) {
    values[1000 + i] = values[4900 + i];
    values[3000 + i] = values[4900 + i] + (i % 2 == 0 ? 2e-5 : -2e-5);
  }
  for (const ScanKind scan : all_scans) CHECK(lag_at_end(scan, values, 100) == 3900);
}

TEST_CASE("a mirrored window is the best for the affine model and not for the ridge model") {
  std::vector<double> values = samples::ordinary(3000, 6);
  for (int i = 0; i < 50; ++i) values[700 + i] = 10 - 2 * values[2950 + i];
  for (const ScanKind scan : all_scans) {
    CHECK(lag_at_end(scan, values, 50) == 2250);
    CHECK(lag_at_end(scan, values, 50, FitKind::ridge) != 2250);
  }
}

TEST_CASE("of thousands of ties the most recent wins") {
  std::vector<double> values(30000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = i % 7 == 0 ? 3 : i % 7 == 2;
  for (const ScanKind scan : all_scans) CHECK(lag_at_end(scan, values, 21) == 7);
  values.back() += 0.25;
  for (const ScanKind scan : all_scans) CHECK(lag_at_end(scan, values, 21) == 7);
}

}  // namespace
}  // namespace emmsp
