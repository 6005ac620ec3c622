#include "engine/regression_engine.hpp"

#include <algorithm>
#include <stdexcept>

#include "engine/state.hpp"
#include "fit/regression/regression.hpp"

namespace emmsp::engine {

void RegressionBatch::clear() {
  requests_.clear();
  ends_ = {};
}

void RegressionBatch::add(RegressionRequest request) {
  if (std::min({request.rows, request.regressors, request.period}) < 1 || request.memory < 1 ||
      request.width() > widest_table)
    throw std::invalid_argument("the engine got a regression that it cannot run");
  const auto take = [&](std::int64_t RegressionRequest::*first, std::int64_t count) {
    request.*first = ends_.*first;
    ends_.*first += count;
  };
  const std::int64_t width = request.width();
  take(&RegressionRequest::first_cell, request.rows * width);
  take(&RegressionRequest::first_row, request.rows);
  take(&RegressionRequest::first_column, width);
  take(&RegressionRequest::first_gram, width * width);
  take(&RegressionRequest::first_phase, request.period * width);
  requests_.push_back(request);
}

void RegressionBatch::make_room() {
  cells_.make_room(ends_.first_cell);
  grams_.make_room(ends_.first_gram);
  residuals_.make_room(ends_.first_row);
  priors_.resize(ends_.first_column);
  fits_.resize(requests_.size());
}

std::size_t RegressionBatch::bytes() const {
  return sizeof(float) * (ends_.first_cell + ends_.first_phase) +
         (sizeof(fit::RowWeight) + 2 * sizeof(float)) * ends_.first_row +
         3 * sizeof(double) * ends_.first_gram;
}

std::span<float> RegressionBatch::cells(std::size_t i) {
  const RegressionRequest& request = requests_[i];
  return {cells_.data() + request.first_cell, std::size_t{1} * request.rows * request.width()};
}

std::span<EffectPrior> RegressionBatch::priors(std::size_t i) {
  return std::span(priors_).subspan(requests_[i].first_column, requests_[i].regressors);
}

std::span<const double> RegressionBatch::gram(std::size_t i) const {
  const std::size_t width = requests_[i].width();
  return {grams_.data() + requests_[i].first_gram, width * width};
}

std::span<const float> RegressionBatch::residuals(std::size_t i) const {
  return {residuals_.data() + requests_[i].first_row, std::size_t{1} * requests_[i].rows};
}

struct RegressionEngine::State {
  BatchLimits limits{device::regression_bytes(), device::cached_bytes(),
                     device::series_to_balance()};
  device::Buffer<RegressionRequest> requests{"emmsp::engine::regression_requests"};
  device::Buffer<float> cells{"emmsp::engine::regression_tables"};
  device::Buffer<EffectPrior> priors{"emmsp::engine::effect_priors"};
  device::Buffer<double> effects{"emmsp::engine::effects"};
  device::Buffer<fit::RowWeight> weights{"emmsp::engine::row_weights"};
  device::Buffer<float> residuals{"emmsp::engine::residuals"};
  device::Buffer<float> seasons{"emmsp::engine::filter_seasons"};
  device::Buffer<double> grams{"emmsp::engine::grams"};
  device::Buffer<double> systems{"emmsp::engine::effect_systems"};
  device::Buffer<RegressionFit> fits{"emmsp::engine::regression_fits"};
};

RegressionEngine::RegressionEngine() {
  on_device([&] { state_ = std::make_unique<State>(); });
}

RegressionEngine::~RegressionEngine() { free_on_device(state_); }

BatchLimits RegressionEngine::limits() const { return state_->limits; }

void RegressionEngine::run(RegressionBatch& batch, int solves) {
  if (batch.requests_.empty()) return;
  on_device([&] {
    State& state = *state_;
    const RegressionRequest& ends = batch.ends_;
    const fit::Regression regression{
        state.requests.mirror_of(batch.requests_),
        state.cells.mirror_of(batch.cells_.first(ends.first_cell)),
        state.priors.mirror_of(batch.priors_),
        state.effects.take(ends.first_column),
        state.weights.take(ends.first_row),
        state.residuals.room_for(batch.residuals_.first(ends.first_row)),
        state.seasons.take(ends.first_phase),
        state.grams.room_for(batch.grams_.first(ends.first_gram)),
        state.systems.take(ends.first_gram),
        state.fits.take(batch.requests_.size())};
    for (int pass = 0; pass <= solves; ++pass) {
      if (pass > 0) fit::solve_effects(regression);
      fit::weigh_rows(regression, pass == 0);
      fit::sum_grams(regression);
    }
    device::download(batch.grams_.data(), regression.grams);
    device::download(batch.residuals_.data(), regression.residuals);
    device::download(batch.fits_.data(), regression.fits);
  });
}

}  // namespace emmsp::engine
