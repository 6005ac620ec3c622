#include "grid/timed_panel.hpp"

#include <algorithm>
#include <iterator>

#include "core/large_pages.hpp"

namespace emmsp::grid {
namespace {

void move_numbers(std::vector<double>& from, std::vector<double>& to) {
  // Taking over the buffer, where possible, keeps one long series from being in memory twice.
  if (to.empty() && 8 * from.size() >= 7 * to.capacity()) {
    to = std::exchange(from, {});
    return;
  }
  append(to, from);
  from.clear();
}

void move_offsets(std::vector<std::size_t>& from, std::vector<std::size_t>& to) {
  const std::size_t base = to.back();
  for (const std::size_t offset : std::span(from).subspan(1)) to.push_back(base + offset);
  from.resize(1);
}

}  // namespace

void TimedPanel::add_note(Message note) {
  if (std::find(notes.begin(), notes.end(), note) == notes.end()) notes.push_back(std::move(note));
}

void TimedPanel::take_from(TimedPanel& other) {
  std::move(other.series.begin(), other.series.end(), std::back_inserter(series));
  other.series.clear();
  move_numbers(other.values, values);
  move_offsets(other.offsets, offsets);
  for (std::size_t f = 0; f < factors.size(); ++f) move_numbers(other.factors[f], factors[f]);
  move_offsets(other.factor_offsets, factor_offsets);
  for (Message& note : std::exchange(other.notes, {})) add_note(std::move(note));
}

}  // namespace emmsp::grid
