#include "grid/local_time.hpp"

#include <cstdlib>
#include <optional>

namespace emmsp::grid {

bool has_clock_changes(calendar::Stamps instants, std::span<const calendar::Zone> zones) {
  using calendar::Stamp;
  if (instants.empty() || instants.back() - instants.front() < 2 * calendar::one_day) return false;
  std::optional<Stamp> last_change;
  Stamp step = 0;
  for (std::size_t row = 1; row < instants.size(); ++row) {
    const Stamp shift = zones[row].offset() - zones[row - 1].offset();
    if (shift == 0) continue;
    // Rows from several places change their offset by more, or more often.
    if (std::abs(shift) > calendar::one_hour ||
        (last_change && instants[row] - *last_change < calendar::one_week))
      return false;
    if (!last_change) step = calendar::median_step(instants);
    const Stamp elapsed = instants[row] - instants[row - 1];
    if (step > 0 && elapsed % step == 0 && shift % step != 0) return false;
    last_change = instants[row];
  }
  return last_change.has_value();
}

}  // namespace emmsp::grid
