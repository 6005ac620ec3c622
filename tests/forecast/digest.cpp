// Prints forecasts, scores and tunings to the last bit, made on the given number of threads.
#include <cstdio>
#include <string>

#include "samples.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  emmsp::set_resources({.threads = std::stoi(argv[1])});
  std::vector<samples::Values> values;
  for (int i = 0; i < 12; ++i) values.push_back(samples::seasonal(20 + 35 * i, 12, i));
  values.back()[200] = samples::missing;
  std::vector<emmsp::Series> series;
  for (const samples::Values& one : values) series.push_back(samples::view(one, {12}));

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
