// Turns a factor into numbers that mean the same in every series of a pool.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "forecast/effects/training.hpp"

namespace emmsp::forecasting {

/// What the histories of one or more series show about a factor.
struct FactorCoding {
  enum class Kind { quantity, flag, words };

  FactorCoding(std::span<const Training> trainings, std::size_t factor);

  Kind kind = Kind::quantity;
  Factor::Fill fill = Factor::Fill::last;
  bool is_past = false;

  // A flag has been 0 or one other value.
  double on_value = 1;
  bool is_usually_on = false;

  // A quantity is measured from each series' own median, in units of `spread`.
  bool takes_logarithm = false;
  double spread = 0;  ///< 0 if it has never varied.
  float lowest = 0;
  float highest = 0;
  std::vector<float> knots;

  std::vector<std::string> words;  ///< The commonest first.
};

/// One series' factor over a range of positions.
class CodedFactor {
 public:
  /// It reads no position from `known_end` on, and for a past factor none after the training.
  CodedFactor(const FactorCoding& coding, const Training& training, std::size_t factor,
              PositionRange range, int known_end);

  /// A quantity in the coding's units, a flag's distance from its usual state, or a word's place
  /// in the coding. A word that the coding lacks has the place after the last. Positions before the
  /// range give its first value.
  [[nodiscard]] float at(int position) const {
    return values_[position > begin_ ? position - begin_ : 0];
  }

  /// Which of a few states it is in, of which any may close the series: a flag's two, each word, or
  /// for a quantity 1 when it is 0.
  [[nodiscard]] int state_at(int position) const;

  /// A value after the training that lies past one of the bounds. It is held there until it is
  /// moved.
  struct FarValue {
    int position = 0;
    float excess = 0;     ///< From the bound.
    float plausible = 0;  ///< The part of that along which a response may go on.
  };
  [[nodiscard]] std::span<const FarValue> far_values() const { return far_values_; }
  [[nodiscard]] std::pair<float, float> bounds() const { return bounds_; }
  void move(int position, float distance) { values_[position - begin_] += distance; }

  /// A past factor is continued as a first-order autoregression about its usual course.
  struct Continuation {
    double persistence = 0;
    double variance = 0;  ///< Of one step's innovation.
  };
  [[nodiscard]] Continuation continuation() const { return continuation_; }

 private:
  void code_words(const FactorCoding& coding, const FactorInput& factor,
                  std::span<const double> filled);
  void code_flag(const FactorCoding& coding, const Training& training,
                 std::span<const double> filled);
  void code_quantity(const FactorCoding& coding, const Training& training,
                     std::span<const double> filled);
  /// Stores a value within the bounds, and returns its excess over them.
  double hold(int index, double value);
  void continue_past(const Training& training);

  FactorCoding::Kind kind_;
  int begin_;
  std::vector<float> values_;
  float coded_zero_ = 0;
  std::pair<float, float> bounds_;
  std::vector<FarValue> far_values_;
  Continuation continuation_;
};

}  // namespace emmsp::forecasting
