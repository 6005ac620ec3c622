// A backtest's forecasts from those origins at which a series was not just its values cut short.
// Each is an ordinary forecast of Series::vintage_at, and replaces the one from the cut values.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "emmsp/results.hpp"
#include "forecast/model/predicted.hpp"

namespace emmsp::forecasting {

struct VintageForecast {
  std::shared_ptr<const Vintage> vintage;
  std::size_t series = 0;
  std::size_t origin = 0;
  std::size_t stride = 1;
  /// Laid out as in a Prediction. All are empty if the vintage could not be forecast.
  std::vector<double> actual{}, values{}, lower{}, upper{}, quantiles{}, parts{};
  std::optional<StepCorrelations> correlations{};

  [[nodiscard]] Prediction prediction() const {
    return {series,    origin, actual,        values, lower,       upper,
            quantiles, stride, vintage.get(), parts,  correlations};
  }
};

class VintageForecasts {
 public:
  VintageForecasts(std::span<const Series> series, std::span<const Job> jobs,
                   std::span<const Predicted> batch, Options options, bool has_factors);

  /// That of the batch's item i, or null if it has no vintage. Ask in ascending order: each vintage
  /// holds a copy of its series, so only a few are made at a time.
  const VintageForecast* at(std::size_t i);

 private:
  void forecast_next();

  std::span<const Series> series_;
  std::span<const Job> jobs_;
  std::span<const Predicted> batch_;
  Options options_;
  bool has_factors_;
  std::size_t next_ = 0;  ///< The first item of the batch that has not been looked at.
  std::map<std::size_t, VintageForecast> ready_;
};

}  // namespace emmsp::forecasting
