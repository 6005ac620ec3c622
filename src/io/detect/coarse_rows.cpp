#include "io/detect/coarse_rows.hpp"

#include <algorithm>

#include "core/wording.hpp"

namespace emmsp::io {

using Precision = calendar::ParsedTime::Precision;

void CoarseRows::add(std::size_t id, Precision precision, std::span<const calendar::Stamp> stamps) {
  if (id >= of_id_.size()) of_id_.resize(id + 1);
  Times& times = of_id_[id];
  precision = std::min(precision, Precision::day);
  times.coarsest = std::min(times.coarsest, precision);
  if (precision < times.finest) return;
  if (precision > times.finest || times.count == 0)
    times = {times.coarsest, precision, 0, stamps[0], stamps[0]};
  const auto [first, last] = std::ranges::minmax(stamps);
  times.count += std::ssize(stamps);
  times.first = std::min(times.first, first);
  times.last = std::max(times.last, last);
}

bool CoarseRows::has(std::size_t id, Precision precision) const {
  if (id >= of_id_.size()) return false;
  const Times& times = of_id_[id];
  // One or two finer times may be typing errors, so they do not count as the series' step.
  if (precision >= times.finest || times.count < 3) return false;
  const calendar::Stamp span = calendar::usual_length(*calendar::named_span(precision));
  return 5 * ((times.last - times.first) / (times.count - 1)) < 3 * span &&
         times.last - times.first > 0;
}

bool CoarseRows::has_any() const {
  for (std::size_t id = 0; id < of_id_.size(); ++id) {
    if (has(id, of_id_[id].coarsest)) return true;
  }
  return false;
}

Message CoarseRows::note(std::size_t count, const char* what) {
  return Message("skipped {} of totals for years, quarters, months or weeks among finer times",
                 count_of(count, what));
}

}  // namespace emmsp::io
