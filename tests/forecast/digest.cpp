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

  for (const emmsp::Forecast& forecast : emmsp::forecast(series)) {
    for (const double value : samples::columns(forecast)) std::printf("%a\n", value);
  }
  for (const emmsp::Backtest& backtest : emmsp::backtest(series, {}, {.origins = {20, 1}})) {
    for (const emmsp::Score& score : backtest.scores) std::printf("%a\n", score.rmse);
  }
  for (const emmsp::Tuning& tuning : emmsp::tune(series)) {
    for (const emmsp::WindowScore& score : tuning.scores) std::printf("%a\n", score.mae_choose);
  }
}
