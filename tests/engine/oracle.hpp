// The search and the fits, as the models' definitions state them. Shares no code with the engine.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/engine.hpp"

namespace emmsp::oracle {

struct Data {
  std::vector<double> values;
  std::vector<std::uint8_t> filled = {};
  std::vector<std::vector<double>> factors = {};

  [[nodiscard]] engine::History history() const {
    return {values, filled, {factors.begin(), factors.end()}};
  }
};

struct Scored {
  int lag;
  double r;     ///< Rounded to a multiple of 2^-40.
  double rank;  ///< Larger is better.
};

/// Every usable candidate by brute force in extended precision, best first.
std::vector<Scored> search(const Data& data, const Request& request, engine::FitKind model);

struct Fit {
  std::vector<double> forecast;
  std::vector<double> spread;
};

Fit affine(const Data& data, const Request& request);
Fit ridge(const Data& data, const Request& request);

}  // namespace emmsp::oracle
