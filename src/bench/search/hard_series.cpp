#include "bench/search/hard_series.hpp"

#include "bench/tiling/plain_loop.hpp"

namespace emmsp::bench {

std::vector<NamedSeries> hard_series(int points) {
  const std::vector<double> plain = made_up_series(points);
  std::vector<NamedSeries> all{{"ordinary", plain}};
  const auto add = [&](const char* name, const auto& value_at) {
    all.push_back({name, plain});
    for (int i = 0; i < points; ++i) all.back().values[i] = value_at(i);
  };
  add("offset of 1e9", [&](int i) { return plain[i] + 1e9; });
  add("scale of 1e-12", [&](int i) { return plain[i] * 1e-12; });
  add("spike of 1e10", [&](int i) { return i == points / 3 ? 1e10 : plain[i]; });
  add("flat stretches", [&](int i) { return i / 1000 % 4 == 1 ? 0 : plain[i]; });
  add("straight line", [](int i) { return 0.1 * i; });
  add("perfect ties", [&](int i) { return plain[i % 24]; });
  // Each recent query has a blemish that no earlier window shares, so its ties fall short of r = 1.
  add("imperfect ties",
      [&](int i) { return plain[i % 24] + (i > points - 1000 ? plain[i] / 100 : 0); });
  return all;
}

}  // namespace emmsp::bench
