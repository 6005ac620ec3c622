// What models work with: a group of jobs, the host's threads, and the engine that holds the jobs'
// series on the device.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "engine/board.hpp"
#include "forecast/prepare/job.hpp"
#include "forecast/workers.hpp"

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

  [[nodiscard]] const Job& job(int index) const { return jobs_[index]; }
  [[nodiscard]] const Workers& workers() const { return workers_; }

  /// Brings the results to the host, in slices of a bounded size.
  void run(std::span<const Request> requests, const engine::Task& task, const FitVisitor& visit);

  /// For results that stay on the device.
  engine::Board& board();

  /// Memory for a list on its way to the board. Each call for one type gives the same memory.
  template <class T>
  std::span<T> room_for(std::size_t count) {
    auto& list = std::get<std::vector<T>>(lists_);
    if (list.size() < count) list.resize(count);
    return std::span(list).first(count);
  }

 private:
  engine::Engine& started_engine();

  std::span<const Job> jobs_;
  const Workers& workers_;
  std::vector<engine::History> histories_;
  std::optional<engine::Engine> engine_;  ///< Made when first needed, since it starts Kokkos.
  std::optional<engine::Board> board_;
  std::tuple<std::vector<Request>, std::vector<BankRequest>, std::vector<RecentRequest>,
             std::vector<std::int64_t>>
      lists_;
};

}  // namespace emmsp::forecasting
