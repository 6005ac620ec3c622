// Origins of a backtest share trials, passes of the filter bank and its tables. None of that may
// show: each forecast is, to the bit, that of the series cut off there and forecast alone.
#include "samples.hpp"
#include "support/catch.hpp"

using namespace samples;
using emmsp::Model;

namespace {

struct Setting {
  const char* frequency;
  Periods periods;
  int n;
  int horizon;
  emmsp::Origins origins;
  bool has_factor = false;
};

/// Among the last 40 values are a wild one, a gap, a level shift and the first negative one.
Values eventful(const Setting& setting) {
  Values values = seasonal(setting.n, setting.periods.at(0), setting.n);
  const int last_origin = setting.n - setting.horizon;
  values[last_origin - 33] = 700;
  std::fill_n(values.begin() + last_origin - 25, 3, missing);
  for (int t = last_origin - 15; t < setting.n; ++t) values[t] -= 102;
  return values;
}

void check_origins(const Setting& setting, Model model) {
  CAPTURE(setting.frequency, setting.periods, setting.n, setting.horizon, model);
  const Values values = eventful(setting);
  const Values factor = walk(setting.n, 120);
  emmsp::Series series = view(values, setting.periods);
  series.frequency = setting.frequency;
  if (setting.has_factor) series.factors = {{"x", factor}};
  const emmsp::Options options{.model = model, .horizon = setting.horizon, .quantiles = {30}};
  std::vector<emmsp::Series> cut;
  std::vector<Values> predictions;
  const auto keep = [&](const emmsp::Prediction& prediction) {
    predictions.push_back(columns(prediction));
    cut.push_back(series);
    cut.back().values = series.values.first(prediction.origin);
    for (auto& own : cut.back().factors)
      own.values = own.values.first(prediction.origin + setting.horizon);
  };
  backtest_one(series, options, {setting.origins, false, false, keep});
  REQUIRE(std::ssize(cut) >= (model == Model::analog ? 4 : setting.origins.count - 3));
  const std::vector<emmsp::Forecast> together = emmsp::forecast(cut, options);
  for (std::size_t i = 0; i < cut.size(); ++i) {
    CAPTURE(cut[i].values.size());
    REQUIRE(distance(columns(together[i]), predictions[i]) == 0);
    if (i % 12 == 0)
      REQUIRE(distance(columns(emmsp::forecast(cut[i], options)), predictions[i]) == 0);
  }
}

}  // namespace

TEST_CASE("no frequency lets a backtest look ahead, where the bank's start moves") {
  // The bank's first start moves at three quarters of the points it wants, plus half of them.
  const Setting settings[] = {{"h", {24, 168}, 900, 6, {40, 1}},
                              {"D", {7}, 1525, 9, {40, 1}},
                              {"W", {52}, 525, 8, {40, 1}},
                              {"B", {5}, 1520, 5, {40, 1}},
                              {"M", {12}, 530, 12, {40, 1}},
                              {"M", {12}, 520, 3, {40, 1}, true},
                              {"10s", {8640, 60480}, 1830, 12, {40, 1}}};
  for (const Setting& setting : settings) {
    for (const Model model : ensembles) check_origins(setting, model);
  }
}

TEST_CASE("no backtest looks ahead where members join, on blocks, or as the seasonality changes") {
  const Setting settings[] = {
      {"M", {12}, 46, 6, {28, 1}},
      {"D", {7}, 50, 4, {38, 1}, true},
      {"h", {24, 168}, 640, 110, {13, 4}},       // The third week ends.
      {"", {4, 8}, 2030, 12, {40, 1}},           // The start of the blocks moves.
      {"D", {7}, 1400, 410, {6, 51}},            // Blocks without a second period.
      {"min", {1440, 10080}, 3620, 8, {8, 4}}};  // The day takes over from the hour.
  for (const Setting& setting : settings) {
    for (const Model model : ensembles) check_origins(setting, model);
  }
}

TEST_CASE("series of all frequencies and horizons give the same results together as alone") {
  const char* frequencies[] = {"h", "D", "W", "B", "M", "10s", "Q", ""};
  const Values factor = walk(2000, 121);
  std::vector<Values> values(16);
  std::vector<emmsp::Series> series(16);
  for (int i = 0; i < 16; ++i) {
    values[i] = i % 5 == 4 ? intermittent(900, i) : seasonal(i < 8 ? 1500 - 150 * i : 4 * i, 12, i);
    series[i] = {
        .values = values[i], .frequency = frequencies[i % 8], .horizon = i == 4 ? 450 : 1 + 2 * i};
    if (i % 3 == 0) series[i].factors = {{"x", factor}};
  }
  for (const Model model : ensembles) {
    const std::vector<emmsp::Forecast> together = emmsp::forecast(series, {.model = model});
    for (std::size_t i = 0; i < series.size(); ++i) {
      CAPTURE(model, i);
      CHECK(distance(columns(together[i]), columns(emmsp::forecast(series[i], {.model = model}))) ==
            0);
    }
  }
}
