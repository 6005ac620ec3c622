// What members work with: a group of jobs, the host's threads, and the engine that holds the jobs'
// series. It calls the engine in slices whose results have a bounded size.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "engine/engine.hpp"
#include "forecast/members/member.hpp"
#include "forecast/workers.hpp"

namespace emmsp::forecasting {

class Fitter {
 public:
  /// The jobs share one model. With `matches_wanted` above 0, fits have matches and no forecasts.
  Fitter(std::span<const Job> jobs, const Workers& workers, int matches_wanted = 0);

  [[nodiscard]] const Job& job(Row row) const { return jobs_[row.job]; }
  [[nodiscard]] const Workers& workers() const { return workers_; }
  [[nodiscard]] int matches_wanted() const { return matches_wanted_; }

  /// A search for each row, with windows of the length that `window` gives.
  std::vector<Request> requests(std::span<const Row> rows, int (*window)(const Recipe&, int)) const;

  /// A request's `series` is an index into the jobs.
  void run(engine::Model model, std::span<const Request> requests, const FitVisitor& visit);

  /// The same on the series of another engine.
  void run_on(engine::Engine& engine, engine::Model model, std::span<const Request> requests,
              const FitVisitor& visit) const;

  /// Calls `work(begin, count)` on runs of items that fit the memory, given each one's bytes.
  template <class Bytes, class Work>
  void in_slices(std::size_t items, const Bytes& bytes_of, const Work& work) const {
    for (std::size_t begin = 0, end = 0; begin < items; begin = end) {
      for (std::size_t bytes = 0; end < items && bytes < budget_; ++end) bytes += bytes_of(end);
      work(begin, end - begin);
    }
  }

 private:
  std::span<const Job> jobs_;
  const Workers& workers_;
  int matches_wanted_;
  bool has_factors_;
  std::size_t budget_;
  std::vector<engine::History> histories_;
  std::optional<engine::Engine> engine_;  ///< Made for the first request, since it starts Kokkos.
};

}  // namespace emmsp::forecasting
