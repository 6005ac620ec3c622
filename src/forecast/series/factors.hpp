// A series' factors as the caller gave them: their words, and what their gaps stand for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "forecast/series/input.hpp"
#include "forecast/series/notes.hpp"
#include "forecast/series/values.hpp"

namespace emmsp::forecasting {

/// The value that `zero` puts in a gap among words. It stands for the empty word.
inline constexpr double no_word = -1;

/// The word that a value stands for. A code's word is its number.
std::string word_of(const FactorInput& factor, double value);

/// Equal for words that differ only in their letters' case.
std::string word_key(const FactorInput& factor, double value);

/// Works out what `Fill::automatic` means for one factor, from one series or several.
class GapSurvey {
 public:
  void see(const Input& input, std::size_t index, PositionRange range);

  /// Never `automatic`.
  [[nodiscard]] Factor::Fill fill() const;

 private:
  Factor::Fill given_ = Factor::Fill::automatic;
  bool has_words_ = false;
  std::optional<std::string> first_word_;
  bool varies_ = false;
  std::size_t cells_ = 0;
  std::size_t gaps_ = 0;
  int coarser_series_ = 0;  ///< Less the others that have gaps.
};

/// The factor's values over a range, with its gaps filled. It reads no position from `known_end`
/// on. Unless the fill is `zero`, the gaps before its first value stay NaN.
std::vector<double> filled_factor(FactorInput factor, Factor::Fill fill, PositionRange range,
                                  int known_end);

/// Throws Error if there are too many factors, or one is malformed or stops short of `end`.
void check_factors(const Input& input, int origin, int end, const Notes& notes);

/// Says how the factor's gaps in a range were filled, unless the caller chose that.
void note_filled_gaps(const Input& input, std::size_t index, Factor::Fill fill, PositionRange range,
                      const Notes& notes);

}  // namespace emmsp::forecasting
