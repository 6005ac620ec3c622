#include "calendar/anchor.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "calendar/names.hpp"
#include "core/words.hpp"

namespace emmsp::calendar {

TimeGrid Anchor::grid_from(Stamp stamp) const {
  if (step.unit == Frequency::Unit::fixed)
    return {step, start_of_week(stamp - first * one_day) + first * one_day, {}};
  const std::int64_t length = step.count % 12 == 0 ? 12 : 3;
  const std::int64_t month = first + round_down(month_number(date_of(stamp)) - first, length);
  return {step, day_in_month(month, {}), {}};
}

std::optional<Anchor> parse_anchor(std::string_view text) {
  const std::size_t dash = text.find('-');
  if (dash == std::string_view::npos) return std::nullopt;
  const std::string unit = lowercase(text.substr(0, dash)), name = lowercase(text.substr(dash + 1));
  const std::optional<Frequency> step = parse_frequency(unit);
  if (!step || name.size() != 3) return std::nullopt;
  if (step->unit == Frequency::Unit::fixed && unit.ends_with('w')) {
    constexpr std::array<std::string_view, 7> days{"mon", "tue", "wed", "thu", "fri", "sat", "sun"};
    const auto* const last = std::ranges::find(days, name);
    if (last == days.end()) return std::nullopt;
    return Anchor{*step, static_cast<int>(last - days.begin() + 1) % 7, true};
  }
  const int month = month_named(name);
  if (step->unit != Frequency::Unit::months || step->count % 3 != 0 || month < 1)
    return std::nullopt;
  const bool names_end = !unit.ends_with('s');
  return Anchor{*step, names_end ? month % 12 : month - 1, names_end};
}

}  // namespace emmsp::calendar
