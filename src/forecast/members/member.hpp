// A member is one way of forecasting. A model is a list of members: several for `auto`, and one
// for each of the others.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

#include "core/request.hpp"
#include "forecast/prepare/job.hpp"

namespace emmsp::forecasting {

class Fitter;

/// One forecast to make: of a job, from its first n prepared values.
struct Row {
  int job = 0;
  int n = 0;
};

/// A member's forecast of one row, in the units of the prepared series.
struct Fit {
  /// False if the member could do no better than repeat the last value, which `forecast` then does.
  bool has_forecast = false;
  std::span<double> forecast{};
  std::span<double> spread{};     ///< The typical error at each step. Members of `auto` give one.
  std::span<Neighbor> matches{};  ///< The past windows behind it, if they were asked for.
  int window = 0;                 ///< Their length.
};

/// Gets each row's index and fit, on any thread. The fit lasts until it returns.
using FitVisitor = std::function<void(std::size_t, const Fit&)>;

struct Member {
  std::string_view name;
  /// Its weight in the mean of the members when n values are known, or 0 if it cannot forecast.
  int (*votes)(const Recipe& recipe, int n);
  void (*forecast)(Fitter& fitter, std::span<const Row> rows, const FitVisitor& visit);
};

std::span<const Member* const> members_of(const Recipe& recipe);

/// Writes the seasonal naive or naive forecast from the job's first n values.
void repeat_history(const Job& job, int n, std::span<double> forecast);

}  // namespace emmsp::forecasting
