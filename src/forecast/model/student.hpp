// The quantiles of Student's t.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace emmsp::forecasting {

/// The t that the distribution stays within, on both sides, `level` percent of the time.
double two_sided_t(double level, int degrees);

/// The same for each of some levels, whose signs play no part. Values for few degrees of freedom
/// are kept, since a file of short series asks for them over and over.
class StudentTable {
 public:
  explicit StudentTable(std::span<const double> levels);

  [[nodiscard]] double at(std::size_t level, int degrees) const;

 private:
  std::vector<double> levels_;
  std::vector<double> kept_;
};

}  // namespace emmsp::forecasting
