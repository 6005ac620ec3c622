#include "forecast/series/factors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/limits.hpp"
#include "core/wording.hpp"
#include "core/words.hpp"

namespace emmsp::forecasting {
namespace {

using Fill = Factor::Fill;

/// Whether the values come at even distances of several points, as a monthly index does among days.
/// Months differ by a tenth in length, and by one week among weeks.
bool is_on_coarser_step(const FactorInput& factor, PositionRange range) {
  int least = std::numeric_limits<int>::max();
  int most = 0;
  int distances = 0;
  for (int t = range.begin, last = -1; t < range.end && least > 1; ++t) {
    if (std::isnan(factor.at(t))) continue;
    if (last >= 0) {
      least = std::min(least, t - last);
      most = std::max(most, t - last);
      ++distances;
    }
    last = t;
  }
  return distances >= 2 && least > 1 && most <= least + 1 + least / 5;
}

Message subject_of(const FactorInput& factor) { return Message::subject(std::string(factor.name)); }

void require_rows(const FactorInput& factor, int origin, int end, const Notes& notes) {
  const int first = std::max<std::ptrdiff_t>(origin, std::ssize(factor.values));
  if (first >= end || factor.is_past || factor.fill != Fill::automatic) return;
  const std::string rows = first + 1 == end ? "the row for " + notes.name(first)
                                            : fmt::format("the rows from {} to {}",
                                                          notes.name(first), notes.name(end - 1));
  const std::string apart = notes.option("", "future");
  throw MessageError(Error::Kind::data,
                     Message("the factor '{}' lacks {} of the horizon: add {} with the factor's "
                             "values{}, or forecast from earlier with {}",
                             subject_of(factor), count_of(end - first, "future value"), rows,
                             apart.empty() ? "" : ", give them in " + apart,
                             notes.option("a shorter series", "cutoff")));
}

bool is_word(const FactorInput& factor, double value) {
  return value >= 0 && value < static_cast<double>(factor.words.size()) &&
         value == std::trunc(value);
}

}  // namespace

std::string word_of(const FactorInput& factor, double value) {
  if (factor.words.empty()) return fmt::format("{}", value + 0.0);
  return is_word(factor, value) ? factor.words[static_cast<std::size_t>(value)] : "";
}

std::string word_key(const FactorInput& factor, double value) {
  return lowercase(word_of(factor, value));
}

void GapSurvey::see(const Input& input, std::size_t index, PositionRange range) {
  const FactorInput factor = input.factor(index);
  if (factor.fill != Fill::automatic) given_ = factor.fill;
  has_words_ = factor.has_words();
  const std::size_t earlier_gaps = gaps_;
  std::optional<double> first;
  for (int t = range.begin; t < range.end; ++t) {
    const double value = factor.at(t);
    // A row that is missing altogether says nothing about an empty cell.
    const bool has_row = std::isfinite(input.values[t]);
    cells_ += has_row ? 1 : 0;
    gaps_ += has_row && std::isnan(value) ? 1 : 0;
    if (std::isnan(value)) continue;
    if (!first) first = value;
    varies_ = varies_ || value != *first;
  }
  if (!first) return;
  if (gaps_ > earlier_gaps) coarser_series_ += is_on_coarser_step(factor, range) ? 1 : -1;
  if (!first_word_) first_word_ = word_key(factor, *first);
  varies_ = varies_ || word_key(factor, *first) != *first_word_;
}

Fill GapSurvey::fill() const {
  if (given_ != Fill::automatic) return has_words_ && given_ == Fill::linear ? Fill::last : given_;
  if (!varies_ && gaps_ > 0) return Fill::zero;
  if (coarser_series_ > 0) return has_words_ ? Fill::last : Fill::linear;
  return has_words_ && 2 * gaps_ > cells_ ? Fill::zero : Fill::last;
}

std::vector<double> filled_factor(FactorInput factor, Fill fill, PositionRange range,
                                  int known_end) {
  factor.values = factor.values.first(std::min<std::size_t>(factor.values.size(), known_end));
  const int size = static_cast<int>(factor.values.size());
  int last = std::min(range.begin, size) - 1;
  while (fill != Fill::zero && last >= 0 && std::isnan(factor.at(last))) --last;
  int next = 0;
  std::vector<double> values(range.end - range.begin);
  for (int t = range.begin; t < range.end; ++t) {
    double& value = values[t - range.begin] = factor.at(t);
    if (!std::isnan(value)) {
      last = t;
    } else if (fill == Fill::zero) {
      value = factor.words.empty() ? 0 : no_word;
    } else if (last >= 0) {
      value = factor.at(last);
      if (fill != Fill::linear) continue;
      for (next = std::max(next, t); next < size && std::isnan(factor.at(next));) ++next;
      if (next < size) value = std::lerp(value, factor.at(next), 1.0 * (t - last) / (next - last));
    }
  }
  return values;
}

void check_factors(const Input& input, int origin, int end, const Notes& notes) {
  if (input.factor_count() > limits::factors) {
    throw MessageError(Error::Kind::data, Message("the series has {} factors: give at most {}",
                                                  input.factor_count(), limits::factors));
  }
  for (std::size_t f = 0; f < input.factor_count(); ++f) {
    const FactorInput factor = input.factor(f);
    require_rows(factor, origin, end, notes);
    for (int t = 0; !factor.words.empty() && t < end; ++t) {
      if (std::isnan(factor.at(t)) || is_word(factor, factor.at(t))) continue;
      throw MessageError(Error::Kind::data,
                         Message("the factor '{}' is {} at {}: give the index of one of its {}",
                                 subject_of(factor), fmt::format("{}", factor.at(t)), notes.name(t),
                                 count_of(factor.words.size(), "word")));
    }
  }
}

void note_filled_gaps(const Input& input, std::size_t index, Fill fill, PositionRange range,
                      const Notes& notes) {
  const FactorInput factor = input.factor(index);
  // An empty flag is off, which needs no saying.
  if (factor.fill != Fill::automatic || fill == Fill::zero) return;
  // Where the series has a gap too, the note on its gaps covers the factor's.
  const int origin = real_extent(input.values).end;
  std::size_t gaps = 0;
  for (int t = range.begin; t < (factor.is_past ? origin : range.end); ++t)
    gaps += std::isnan(factor.at(t)) && (t >= origin || std::isfinite(input.values[t])) ? 1 : 0;
  if (gaps == 0) return;
  const Message how = fill == Fill::linear ? Message("by linear interpolation")
                                           : Message("with the previous value");
  notes.add(Note::Kind::factors,
            Message("filled {} of the factor '{}' {} (see {})", count_of(gaps, "missing value"),
                    subject_of(factor), how, notes.option("Factor::fill", "exog-fill")));
}

}  // namespace emmsp::forecasting
