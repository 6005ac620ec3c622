#include "forecast/model/student.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace emmsp::forecasting {
namespace {

constexpr int most_kept_degrees = 60;

}  // namespace

double two_sided_t(double level, int degrees) {
  using namespace boost::math;
  using InDoubles = policies::policy<policies::promote_double<false>>;
  const students_t_distribution<double, InDoubles> distribution(degrees);
  return quantile(complement(distribution, (100 - std::abs(level)) / 200));
}

StudentTable::StudentTable(std::span<const double> levels) : levels_(levels.begin(), levels.end()) {
  for (const double level : levels) {
    for (int degrees = 1; degrees <= most_kept_degrees; ++degrees) {
      kept_.push_back(two_sided_t(level, degrees));
    }
  }
}

double StudentTable::at(std::size_t level, int degrees) const {
  if (degrees > most_kept_degrees) return two_sided_t(levels_[level], degrees);
  return kept_[level * most_kept_degrees + std::max(degrees, 1) - 1];
}

}  // namespace emmsp::forecasting
