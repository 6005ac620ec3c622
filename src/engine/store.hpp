// The engine's series, where kernels can read them.
#pragma once

#include <span>
#include <vector>

#include "device/batch.hpp"
#include "engine/engine.hpp"

namespace emmsp::engine {

class Store {
 public:
  explicit Store(std::span<const History> histories);

  [[nodiscard]] std::span<const device::Series> on_host() const { return series_; }
  [[nodiscard]] const device::Array<device::Series>& on_device() const { return device_series_; }

 private:
  void place_numbers(std::span<const History> histories);
  void count_filled(std::span<const History> histories);

  std::vector<device::Series> series_;
  device::Array<device::Series> device_series_;
  device::Array<double> numbers_;
  device::Array<int> filled_before_;
};

}  // namespace emmsp::engine
