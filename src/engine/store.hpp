// The engine's series, where kernels can read them.
#pragma once

#include <span>
#include <vector>

#include "device/space.hpp"
#include "device/stored_series.hpp"
#include "engine/engine.hpp"

namespace emmsp::engine {

class Store {
 public:
  void load(std::span<const History> histories);

  [[nodiscard]] std::span<const device::StoredSeries> on_host() const { return series_; }
  [[nodiscard]] const device::Array<device::StoredSeries>& on_device() const {
    return device_series_;
  }
  [[nodiscard]] std::size_t points() const { return points_; }
  [[nodiscard]] int most_factors() const { return most_factors_; }

 private:
  void place_numbers(std::span<const History> histories);
  void count_filled(std::span<const History> histories);

  std::vector<device::StoredSeries> series_;
  device::Array<device::StoredSeries> device_series_;
  std::size_t points_ = 0;
  int most_factors_ = 0;
  std::vector<double> gathered_;  ///< Short pieces on their way to a GPU.
  device::Buffer<device::StoredSeries> records_{"emmsp::engine::series"};
  device::Buffer<double> numbers_{"emmsp::engine::values"};
  device::Buffer<device::StoredFactor> factors_{"emmsp::engine::factors"};
  device::Buffer<int> filled_before_{"emmsp::engine::filled_before"};
};

}  // namespace emmsp::engine
