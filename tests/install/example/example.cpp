#include <cstdio>
#include <emmsp/emmsp.hpp>
#include <vector>

int main() {
  const std::vector<double> week = {20, 22, 21, 25, 34, 51, 45};
  std::vector<double> sales(40 * week.size());
  for (std::size_t day = 0; day < sales.size(); ++day) sales[day] = week[day % 7];

  try {
    const emmsp::Series series{.values = sales, .periods = std::vector{7}};
    const emmsp::Forecast forecast = emmsp::forecast(series, {.horizon = 3, .levels = {90}});
    const emmsp::Interval& interval = forecast.intervals.front();
    for (std::size_t h = 0; h < forecast.values.size(); ++h) {
      std::printf("day %zu: %.0f (%.0f to %.0f)\n", forecast.origin + h + 1, forecast.values[h],
                  interval.lower[h], interval.upper[h]);
    }
  } catch (const emmsp::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
