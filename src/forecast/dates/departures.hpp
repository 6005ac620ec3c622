// How far each stretch departs from the ordinary, and the effects of the occasions that explain it.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace emmsp::forecasting {

/// Stretches that share an effect, such as every Christmas Day.
struct DateEffect {
  std::string name;
  std::vector<int> stretches;  ///< Ascending; past and future.
  int learnt_from = 0;         ///< Stretches before this one are too old to learn from.
  /// The effect is shrunk as if it had also been seen to be 0 this many times.
  double penalty = 0;
  double effect = 0;
  /// Coming stretches that it may or may not fall on, whether they are among the others or not.
  std::vector<int> doubtful{};
};

/// Weather and the like move neighbouring days together, which would hide a holiday. So each
/// departure is judged by its innovation: what is left once its neighbours' are allowed for.
class Departures {
 public:
  /// One for each stretch, and NaN where it is not known.
  explicit Departures(std::vector<double> departures);

  [[nodiscard]] int count() const { return static_cast<int>(left_.size()); }

  /// NaN where it is not known. The effects fitted so far are taken off.
  [[nodiscard]] double innovation(int stretch) const;

  /// The deviation of an ordinary stretch's innovation.
  [[nodiscard]] double noise() const { return noise_; }

  struct InnovationSums {
    double count = 0;
    double sum = 0;
    double squares = 0;

    void add(double innovation);
    [[nodiscard]] double mean() const { return count > 0 ? sum / count : 0; }
  };
  [[nodiscard]] InnovationSums evidence(const DateEffect& occasion) const;

  /// Makes the occasion's effect the best one, given all the others.
  void refit(DateEffect& occasion);

  /// Takes the occasion's effect back, and makes it 0.
  void withdraw(DateEffect& occasion);

 private:
  void change_effect(DateEffect& occasion, double change);

  std::vector<double> left_;
  double neighbor_share_ = 0;
  double noise_ = 0;
};

}  // namespace emmsp::forecasting
