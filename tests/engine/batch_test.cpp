#include <algorithm>
#include <stdexcept>

#include "engine/oracle.hpp"
#include "engine/samples.hpp"
#include "support/catch.hpp"

namespace emmsp {
namespace {

TEST_CASE("a request gives the same bits alone as among thousands of series") {
  std::vector<oracle::Data> all;
  std::vector<Request> requests;
  for (int series = 0; series < 3000; ++series) {
    const int count = series % 500 == 0 ? 2000 : 30 + series % 170;
    all.push_back({samples::ordinary(count, series)});
    if (series % 7 == 0) all.back().factors.push_back(samples::ordinary(count + 9, series + 1));
    if (series % 11 == 0) all.back().filled.assign(count, 0);
    for (const int origin : {count - 3, count}) {
      requests.push_back({series, origin, 1 + series % 9, std::min(count / 3, 40), 1 + series % 2,
                          400, 4, series % 3});
    }
  }
  std::vector<engine::History> histories(all.size());
  std::transform(all.begin(), all.end(), histories.begin(),
                 [](const auto& data) { return data.history(); });

  for (const auto model : {engine::FitKind::affine, engine::FitKind::ridge}) {
    const auto together = engine::Engine(histories).run(requests, {model});
    for (std::size_t i = 0; i < requests.size(); i += 125) {
      Request alone = requests[i];
      const engine::History& history = histories[std::exchange(alone.series, 0)];
      const auto expected = engine::Engine({&history, 1}).run({&alone, 1}, {model}).forecasts;
      CAPTURE(model, i);
      CHECK(std::equal(expected.begin(), expected.end(),
                       &together.forecasts[together.first_step[i]]));
    }
  }
}

TEST_CASE("a request outside its series is refused") {
  const oracle::Data data{samples::ordinary(50, 1), {}, {samples::ordinary(51, 2)}};
  const engine::History history = data.history();
  engine::Engine engine({&history, 1});
  for (const Request& request :
       {Request{.series = 1, .origin = 50}, Request{.origin = 51},
        Request{.origin = 5, .window = 6}, Request{.origin = 50, .step = 0},
        Request{.origin = 50, .horizon = 2}}) {
    CHECK_THROWS_AS(engine.run({&request, 1}, {engine::FitKind::ridge}), std::invalid_argument);
  }
  CHECK(engine.run({}, {}).used.empty());
}

}  // namespace
}  // namespace emmsp
