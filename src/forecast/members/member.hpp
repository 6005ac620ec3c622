// A member is one way of forecasting, and `auto` combines them all. To add one, define a Member in
// a file of this folder and name it in list.cpp.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/combination.hpp"
#include "core/large_pages.hpp"
#include "core/member_requests.hpp"
#include "forecast/members/parameters.hpp"
#include "forecast/model/fitter.hpp"

namespace emmsp::forecasting {

struct Member {
  std::string_view name;
  Model family;  ///< The model that runs it without the rest; `automatic` for none.
  MemberPrior prior;
  /// Like the forecast, the answer must not depend on the values from the target's origin on.
  bool (*can_forecast)(const Job& job, const Target& target);
  /// Fills the targets' slots on the fitter's slot table. A target's series is a job.
  void (*forecast)(Fitter& fitter, std::span<const Target> targets);
  /// For a member that compares windows: its search, which `matches` repeats.
  Request (*search)(const Job& job, const Target& target) = nullptr;
};

/// A model's members.
struct MemberList {
  std::vector<const Member*> members;
  /// Those from here on are no part of the model. They stand in where none of the others can
  /// forecast.
  std::size_t first_stand_in = 0;
};

MemberList members_for(const Options& options);

/// One request for each target. They last until the next call for requests of the same type.
template <class Make>
auto requests_for(Fitter& fitter, std::span<const Target> targets, const Make& make) {
  constexpr std::size_t worth_a_thread = 128;
  auto& room = fitter.kept<std::vector<decltype(make(fitter.job(0), targets[0]))>>();
  if (room.size() < targets.size()) resize_large(room, targets.size());
  const auto requests = std::span(room).first(targets.size());
  fitter.workers().for_each(
      "emmsp::forecast::make_requests", targets.size(),
      [&](std::size_t i) { requests[i] = make(fitter.job(targets[i].series), targets[i]); },
      worth_a_thread);
  return requests;
}

}  // namespace emmsp::forecasting
