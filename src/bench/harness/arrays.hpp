// Moves benchmarks' inputs and results between vectors and the device. For kernel files only.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "device/space.hpp"
#include "device/staged_copy.hpp"

namespace emmsp::bench {

template <class T>
device::Array<T> to_device(const std::string& label, const std::vector<T>& values) {
  auto array = device::uninitialized<T>(label, values.size());
  device::upload(array.data(), std::span(values));
  return array;
}

template <class T>
std::vector<T> to_host(const device::Array<T>& array) {
  std::vector<T> values(array.size());
  device::download(values.data(), array);
  return values;
}

}  // namespace emmsp::bench
