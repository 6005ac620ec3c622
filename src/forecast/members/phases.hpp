// What the members that read recent values by their phase share.
#pragma once

#include <algorithm>

#include "core/member_requests.hpp"
#include "forecast/members/parameters.hpp"

namespace emmsp::forecasting {

/// Reads a few memories' worth of cycles, and the phases up to `blur` points away. Where those are
/// too many it takes every few of the phases, or forgets sooner.
inline RecentRequest same_phase(const Target& target, int period, double memory, int blur) {
  memory = std::min(memory, (most_recent_values - 1.0) / memories_read);
  const int cycles = static_cast<int>(memories_read * memory) + 1;
  const int most_beside = (most_recent_values / cycles - 1) / 2;
  if (blur == 0 || most_beside == 0) return {target, period, memory, cycles};
  const int blur_step = (blur + most_beside - 1) / most_beside;
  return {target, period, memory, cycles, blur / blur_step, blur_step};
}

/// For fine data, whose neighbouring values are so alike that the outermost two stand for the rest.
inline RecentRequest same_time_of_day(const Target& target, int period, double memory, int blur) {
  RecentRequest request = same_phase(target, period, memory, std::min(blur, 1));
  request.blur_step = std::max(blur, 1);
  return request;
}

}  // namespace emmsp::forecasting
