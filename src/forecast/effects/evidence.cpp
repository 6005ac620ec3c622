#include "forecast/effects/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace emmsp::forecasting {
namespace {

/// The training's values, with gaps where the series was closed.
std::vector<double> open_values(const Training& training, const Closures& closures) {
  std::vector<double> values(training.range.end - training.range.begin);
  for (int t = training.range.begin; t < training.range.end; ++t) {
    values[t - training.range.begin] = closures.closed_by(t) < 0
                                           ? training.input->values[t]
                                           : std::numeric_limits<double>::quiet_NaN();
  }
  return values;
}

RegressionRequest request_for(const RegressionTask& task) {
  RegressionRequest request{.regressors = task.design->size()};
  const TableRows rows(task.training, request.width());
  request.rows = rows.count;
  request.period = rows.period;
  request.memory = std::max(task.training.memory() / rows.stride, 1.0);
  request.recent_rows =
      static_cast<int>(std::min<double>(memories_for_explained * request.memory, rows.count));
  return request;
}

void write_table(const RegressionRequest& request, SeriesRegression& series,
                 std::span<float> cells) {
  const Training& training = series.basis.training;
  const int width = request.width();
  const int recent = static_cast<int>(std::min<double>(request.memory, request.rows));
  series.recent_row.setZero(request.regressors);
  BasisWalk walk(series.basis, training.range.begin);
  for (int row = 0; row < request.rows; ++row) {
    const int position = series.rows.position(row);
    float* own = &cells[std::size_t{1} * row * width];
    own[0] = series.closures.closed_by(position) < 0 && !series.closures.is_idle(position)
                 ? series.response.of(training.input->values[position])
                 : std::numeric_limits<float>::quiet_NaN();
    walk.move_to(position);
    walk.write_row(own + 1, position + 1 == training.range.end);
    std::fill(own + 1 + request.regressors, own + width, 0.0F);
    if (row >= request.rows - recent)
      series.recent_row += Eigen::Map<const VectorXf>(own + 1, request.regressors);
  }
  series.recent_row /= static_cast<float>(recent);
}

void write_priors(const RegressionTask& task, std::span<EffectPrior> priors) {
  std::ranges::copy(task.priors, priors.begin());
  if (!task.priors.empty()) return;
  const VectorXd variances = first_variances(*task.design);
  for (int i = 0; i < variances.size(); ++i) priors[i] = {0, 1 / variances[i]};
}

Evidence evidence_from(const RegressionRequest& request, const RegressionFit& fit,
                       std::span<const double> sums) {
  const int size = request.regressors;
  // The rows of the upper triangle are the columns of the lower one.
  const Eigen::Map<const MatrixXd> lower(sums.data(), request.width(), request.width());
  Evidence evidence{lower.block(1, 1, size, size).selfadjointView<Eigen::Lower>(),
                    lower.col(0).segment(1, size),
                    lower(0, 0),
                    fit.used_rows >= fewest_used_rows ? fit.used_rows : 0.0,
                    fit.noise * fit.noise,
                    fit.independence,
                    fit.explained};
  evidence.gram.diagonal() *= 1 + gram_rounding;
  return evidence;
}

}  // namespace

SeriesRegression::SeriesRegression(const RegressionTask& task, const Calendar& calendar)
    : basis(*task.design, calendar, task.training, task.range, task.known_end),
      closures(basis, task.pool_zeros),
      response(open_values(task.training, closures), task.training.scale),
      rows(task.training, RegressionRequest{.regressors = task.design->size()}.width()) {}

VectorXd first_variances(const Design& design) {
  using Kind = RegressorGroup::Kind;
  VectorXd variances(design.size());
  for (const RegressorGroup& group : design.groups()) {
    const bool is_main = group.kind == Kind::main || group.kind == Kind::words;
    variances.segment(group.first, group.count)
        .setConstant(is_main ? first_main_variance : first_detail_variance);
  }
  return variances;
}

void Regressions::run(std::span<const RegressionTask> tasks,
                      const std::function<void(std::size_t, SeriesRegression&)>& visit) {
  if (tasks.empty()) return;
  if (!engine_) engine_.emplace();
  const engine::BatchLimits limits = engine_->limits();
  std::vector<std::optional<SeriesRegression>> series;
  for (std::size_t begin = 0, end = 0; begin < tasks.size(); begin = end) {
    batch_.clear();
    for (std::size_t of_bases = 0; end < tasks.size(); ++end) {
      const std::size_t bytes = batch_.bytes() + of_bases;
      if (bytes >= limits.most_bytes || limits.fills_caches(bytes, end - begin)) break;
      const RegressionTask& task = tasks[end];
      batch_.add(request_for(task));
      of_bases += (task.range.end - task.range.begin) *
                  (sizeof(calendar::Stamp) + sizeof(float) * task.design->factors.size());
    }
    batch_.make_room();
    series.resize(std::max(series.size(), end - begin));
    workers_.for_each("emmsp::forecast::write_tables", end - begin, [&](std::size_t i) {
      write_table(batch_.requests()[i], series[i].emplace(tasks[begin + i], calendar_),
                  batch_.cells(i));
      write_priors(tasks[begin + i], batch_.priors(i));
    });
    engine_->run(batch_, robust_solves);
    workers_.for_each("emmsp::forecast::find_effects", end - begin, [&](std::size_t i) {
      std::optional<SeriesRegression>& own = series[i];
      if (!own) return;
      own->evidence = evidence_from(batch_.requests()[i], batch_.fit(i), batch_.gram(i));
      own->residuals = batch_.residuals(i);
      visit(begin + i, *own);
      own.reset();
    });
  }
}

}  // namespace emmsp::forecasting
