// Takes the requests of a group of jobs to the engine, in calls whose results have a bounded size.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/request.hpp"
#include "engine/engine.hpp"
#include "forecast/job.hpp"

namespace emmsp::forecasting {

/// One request's result, in the units of its prepared series.
struct Fit {
  int used = 0;  ///< How many windows. With none, the forecast repeats the last value.
  std::span<double> forecast{};
  std::span<double> spread{};  ///< For the automatic model.
  std::span<Neighbor> matches{};
};

class Fitter {
 public:
  enum class Want { forecasts, matches };
  /// Gets each request's index and fit, on any thread.
  using Visitor = std::function<void(std::size_t, const Fit&)>;

  /// The jobs share one model. A request's `series` is an index into them.
  Fitter(std::span<const Job> jobs, const Workers& workers, Want want);

  void run(Member member, std::span<const Request> requests, const Visitor& visit);

 private:
  void run_plain(std::span<const Request> requests, const Visitor& visit);
  void run_adjusted(std::span<const Request> requests, const Visitor& visit) const;
  [[nodiscard]] std::size_t bytes_for(Member member, const Request& request) const;
  Fit fit_at(engine::Results& results, std::size_t i, int horizon) const;

  std::span<const Job> jobs_;
  const Workers& workers_;
  engine::Task task_;
  std::size_t budget_;
  std::vector<engine::History> histories_;
  std::optional<engine::Engine> engine_;  ///< Made for the first request, since it starts Kokkos.
};

}  // namespace emmsp::forecasting
