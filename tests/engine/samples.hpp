// Seeded series for the engine's tests.
#pragma once

#include <cmath>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "engine/oracle.hpp"

namespace emmsp::samples {

/// A daily cycle on a random walk, with noise.
inline std::vector<double> ordinary(int count, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<double> noise;
  std::vector<double> values(count);
  double level = 0;
  for (int i = 0; i < count; ++i) {
    level += 0.2 * noise(random);
    values[i] = level + 3 * std::sin(i * 2 * M_PI / 24) + 0.5 * noise(random);
  }
  return values;
}

/// Data on which fast scans are known to go wrong.
inline std::vector<std::pair<std::string, oracle::Data>> hard_cases(int count) {
  const std::vector<double> base = ordinary(count, 7);
  std::vector<std::pair<std::string, oracle::Data>> cases;
  const auto add = [&](const char* name, const auto& value_at) {
    std::vector<double> values(count);
    for (int i = 0; i < count; ++i) values[i] = value_at(i);
    cases.push_back({name, {values}});
  };
  add("an offset of 1e9", [&](int i) { return base[i] + 1e9; });
  add("a scale of 1e-12", [&](int i) { return base[i] * 1e-12; });
  add("a scale beyond single precision", [&](int i) { return base[i] * 1e100; });
  add("a spike of 1e10", [&](int i) { return i == count / 3 ? 1e10 : base[i]; });
  add("spikes among the queries", [&](int i) { return i % 211 == 0 ? 1e10 : base[i]; });
  add("a spike of 1e60", [&](int i) { return i == count / 2 ? 1e60 : base[i]; });
  add("level shifts of 1e8", [&](int i) { return base[i] + (i / 150 % 2 == 0 ? 0 : 1e8); });
  add("a fading scale", [&](int i) { return base[i] * std::exp(-(i % 700) / 20.0); });
  add("stretches whose squares underflow", [&](int i) {
    return i / 200 % 3 == 2 ? base[i] : base[i] * std::pow(10.0, -142 - i / 200 % 7 * 10 / 3.0);
  });
  add("a past whose squares underflow",
      [&](int i) { return base[i] * (i < count / 2 ? 3e-162 : 1); });
  add("flat stretches", [&](int i) { return i / 130 % 3 == 0 ? 0.1 : base[i]; });
  add("a flat start", [&](int i) { return i < count - 250 ? 5 : base[i]; });
  add("a constant", [](int) { return 0.3; });
  add("a straight line", [](int i) { return 0.1 * i; });
  add("a meter reading", [&](int i) { return 1000.0 * i + base[i]; });
  add("a nearly pure sine", [&](int i) { return std::sin(0.26 * i) + 1e-5 * base[i]; });
  add("an exact period", [&](int i) { return base[i % 7]; });
  add("ties that are not perfect", [&](int i) { return base[i % 5] + (i == count - 20 ? 1 : 0); });
  add("rare counts",
      [&](int i) { return std::fmod(std::abs(base[i]) * 1e3, 1) < 0.03 ? 1.0 : 0.0; });
  add("copies that single precision cannot tell apart",
      [&](int i) { return base[i % 61] + 2e-5 * base[i]; });

  oracle::Data gaps{base, std::vector<std::uint8_t>(count)};
  for (int i = 300; i < count; ++i) {
    gaps.filled[i] = i / 100 % 3 == 0 ? 1 : 0;
    if (gaps.filled[i] != 0) gaps.values[i] = gaps.values[i - 96];
  }
  cases.emplace_back("filled gaps", gaps);
  return cases;
}

}  // namespace emmsp::samples
