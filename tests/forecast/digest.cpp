// Prints forecasts, scores and tunings to the last bit, made on the given number of threads.
#include <cstdio>
#include <string>

#include "samples.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  emmsp::set_resources({.threads = std::stoi(argv[1])});
  std::vector<samples::Values> values(12);
  std::vector<emmsp::Series> series(12);
  for (int i = 0; i < 12; ++i) {
    values[i] = samples::seasonal(20 + 35 * i, 12, i);
    series[i] = samples::view(values[i], {12});
  }
  values.back()[200] = samples::missing;
  const samples::Values price = samples::noise(500, 99);
  for (int i = 0; i < 6; ++i) {
    for (std::size_t t = 0; t < values[i].size(); ++t) values[i][t] -= i * price[t];
    series[i].factors = {{"price", price}};
  }
  const emmsp::Options pooled{.pool = emmsp::learn_pool(series)};

  for (const emmsp::Forecast& forecast : emmsp::forecast(series, pooled)) {
    for (const double value : samples::columns(forecast)) std::printf("%a\n", value);
  }
  for (const emmsp::Backtest& backtest : emmsp::backtest(series, pooled, {.origins = {20, 1}})) {
    for (const emmsp::Score& score : backtest.scores) std::printf("%a\n", score.rmse);
  }
  for (const emmsp::Tuning& tuning : emmsp::tune(series)) {
    for (const emmsp::WindowScore& score : tuning.scores) std::printf("%a\n", score.mae_choose);
  }
}
