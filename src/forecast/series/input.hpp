// The caller's series in one form, whether they came as a list of Series or as a flat Panel.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "calendar/time_grid.hpp"
#include "emmsp/input.hpp"

namespace emmsp::forecasting {

struct FactorInput {
  [[nodiscard]] bool has_words() const { return is_categorical || !words.empty(); }

  /// NaN in a gap, and past its end.
  [[nodiscard]] double at(int position) const {
    const bool is_real = position < std::ssize(values) && std::isfinite(values[position]);
    return is_real ? values[position] : std::numeric_limits<double>::quiet_NaN();
  }

  std::string_view name;
  std::span<const double> values;
  std::span<const std::string> words;
  bool is_categorical;
  bool is_past;
  Factor::Fill fill;
};

/// One series. It refers to the caller's memory, and allocates nothing.
class Input {
 public:
  Input() = default;
  /// Throws Error if the frequency is bad.
  explicit Input(const Series& series);
  Input(const Panel& panel, std::size_t index, calendar::Frequency parsed);

  [[nodiscard]] std::size_t factor_count() const { return factors_.size(); }
  [[nodiscard]] FactorInput factor(std::size_t index) const;

  [[nodiscard]] bool has_times() const { return start || (series_ != nullptr && series_->time_at); }
  /// On the series' own clock. Needs has_times().
  [[nodiscard]] calendar::Stamp time_at(std::size_t position) const;

  /// Those of the positions from `begin` to `end`.
  [[nodiscard]] std::vector<calendar::Stamp> times(int begin, int end) const;

  /// A position in the caller's words, or else as a time or a number.
  [[nodiscard]] std::string name(std::size_t position) const;

  std::span<const double> values;
  std::optional<std::span<const int>> periods;  ///< As given.
  int candidate_period = 0;
  calendar::Frequency frequency;
  std::optional<Time> start;
  int horizon = 0;       ///< Its own; 0 follows the options.
  int summary_step = 0;  ///< Likewise.
  std::string_view id;
  std::uint64_t id_hash = 0;   ///< The same in every release, so that a pool's sample is.
  const Pool* pool = nullptr;  ///< Null if it stands alone.
  std::int64_t first_step = 0;

 private:
  [[nodiscard]] calendar::TimeGrid grid(Time first) const;

  std::span<const Factor> factors_;
  std::size_t factor_offset_ = 0;
  std::size_t factor_size_ = std::dynamic_extent;
  const Series* series_ = nullptr;
};

/// All the series of a call.
class Inputs {
 public:
  explicit Inputs(std::span<const Series> series) : series_(series) {}
  /// Throws Error if the panel's arrays do not agree with each other.
  explicit Inputs(const Panel& panel);

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::size_t length_of(std::size_t index) const;
  [[nodiscard]] Input operator[](std::size_t index) const;

 private:
  std::span<const Series> series_;
  const Panel* panel_ = nullptr;
  calendar::Frequency frequency_;
};

}  // namespace emmsp::forecasting
