// Fits that later origins will need but memory has no room for, kept in a temporary file.
// It only saves work: a fit that cannot be kept or read back is made again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <map>
#include <memory>
#include <span>
#include <vector>

namespace emmsp::forecasting {

/// A fit is known by n, the number of values it was made from. All fits have one size.
class SpillFile {
 public:
  SpillFile();

  void put(int n, std::span<const double> values, std::uint8_t has_forecast);

  /// Whether the fit was there.
  bool get(int n, std::span<double> values, std::uint8_t& has_forecast) const;

  /// Frees the places of the earlier fits for later ones.
  void forget_before(int n);

 private:
  struct SpilledFit {
    std::size_t offset = 0;
    std::uint8_t has_forecast = 0;
  };

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::size_t size_ = 0;
  std::map<int, SpilledFit> places_;
  std::vector<std::size_t> free_offsets_;
};

}  // namespace emmsp::forecasting
