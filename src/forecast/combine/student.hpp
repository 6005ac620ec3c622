// Student's t, for intervals from few errors.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace emmsp::forecasting {

/// For each of some levels, the t that the distribution stays within, on both sides. Values for few
/// degrees of freedom are kept, since a file of short series asks for them over and over.
class StudentTable {
 public:
  explicit StudentTable(std::span<const double> levels);

  [[nodiscard]] double at(std::size_t level, int degrees) const;

 private:
  std::vector<double> levels_;
  std::vector<double> kept_;
};

}  // namespace emmsp::forecasting
