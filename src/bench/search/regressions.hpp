// Work for the effects' kernels, whose result can be checked.
#pragma once

#include "engine/regression_engine.hpp"

namespace emmsp::bench {

/// A shop's table: three years of days, with a handful of factors.
inline constexpr int regression_rows = 1'000;
inline constexpr int regression_columns = 128;

/// The weights and the Gram matrix of each of some tables.
class RegressionWork {
 public:
  explicit RegressionWork(int count);

  void prepare();
  void run() { engine_.run(batch_, 0); }
  [[nodiscard]] bool check() const;

 private:
  engine::RegressionEngine engine_;
  engine::RegressionBatch batch_;
  std::size_t last_;
  float multiple_ = 1;
};

}  // namespace emmsp::bench
