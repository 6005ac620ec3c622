// Readings that a logger takes at one step, but stamps a little early or late.
#pragma once

#include <optional>
#include <vector>

#include "calendar/infer.hpp"

namespace emmsp::calendar {

/// The grid that such stamps are meant to lie on, if each follows the last by close to a whole
/// number of steps. A clock may drift, so the grid keeps to the latest stamps.
std::optional<Binning> fit_jittered(Stamps stamps);

/// The distinct points of the grid that the stamps belong to.
std::vector<Stamp> snap_to(const Binning& binning, Stamps stamps);

/// Whether most rows follow the last at the usual step, or at the step before. That holds for
/// readings, even with gaps or a change of step, and not for events such as sales.
bool are_readings(Stamps stamps);

}  // namespace emmsp::calendar
