// The effects' regression in double precision, one column at a time.
#pragma once

#include <vector>

#include "core/regression_requests.hpp"

namespace emmsp::oracle {

struct RegressionProblem {
  std::vector<std::vector<double>>
      columns;  ///< The series, with NaN in its gaps, and the regressors.
  std::vector<EffectPrior> priors;
  int period = 1;
  double memory = 1;
  int recent_rows = 1;
};

struct RegressionAnswer {
  std::vector<std::vector<double>> gram;
  std::vector<double> residuals;
  RegressionFit fit;
};

RegressionAnswer regress(const RegressionProblem& problem, int solves);

}  // namespace emmsp::oracle
