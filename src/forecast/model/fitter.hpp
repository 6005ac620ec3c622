// What models work with: a group of jobs, the host's threads, and the engine that holds the jobs'
// series on the device.
#pragma once

#include <any>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <typeindex>
#include <vector>

#include "engine/ensemble_engine.hpp"
#include "forecast/base/workers.hpp"
#include "forecast/prepare/job.hpp"

namespace emmsp::forecasting {

/// One request's result on the host, in the units of the prepared series.
struct Fit {
  /// False if there was no window to use. The forecast then repeats the last value.
  bool has_forecast = false;
  std::span<double> forecast{};
  std::span<Neighbor> matches{};
};

/// Gets each request's index and fit, on any thread. The fit lasts until it returns.
using FitVisitor = std::function<void(std::size_t, const Fit&)>;

class Fitter {
 public:
  /// The jobs share one model. A request's `series` is an index into them.
  Fitter(std::span<const Job> jobs, const Workers& workers) : jobs_(jobs), workers_(workers) {}

  /// Takes other jobs, and keeps the memory and the tables that it made for the last.
  void turn_to(std::span<const Job> jobs) {
    jobs_ = jobs;
    engine_has_jobs_ = false;
  }

  [[nodiscard]] const Job& job(int index) const { return jobs_[index]; }
  [[nodiscard]] const Workers& workers() const { return workers_; }

  /// Brings the results to the host, in slices of a bounded size.
  void run(std::span<const Request> requests, const engine::FitTask& task, const FitVisitor& visit);

  /// For results that stay on the device.
  engine::EnsembleEngine& ensemble_engine();

  /// The one T that this fitter keeps, so that its memory serves group after group.
  template <class T>
  T& kept() {
    std::any& one = kept_[typeid(T)];
    return one.has_value() ? *std::any_cast<T>(&one) : one.emplace<T>();
  }

 private:
  engine::Engine& started_engine();

  std::span<const Job> jobs_;
  const Workers& workers_;
  std::vector<engine::History> histories_;
  std::optional<engine::Engine> engine_;  ///< Made when first needed, since it starts Kokkos.
  std::optional<engine::EnsembleEngine> ensemble_engine_;
  bool engine_has_jobs_ = false;
  std::map<std::type_index, std::any> kept_;
};

}  // namespace emmsp::forecasting
