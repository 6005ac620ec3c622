// What emmsp hands back, one result for each series. Later releases add members only at the end
// of a struct or an enumeration.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "emmsp/input.hpp"

namespace emmsp {

/// Something that was done to a series, or that its user should know.
struct Note {
  enum class Kind {
    gaps,         ///< Missing values were filled.
    outlier,      ///< Wild readings were replaced.
    late_start,   ///< The zeros before a launch were left out.
    level_shift,  ///< A recent level shift was accepted.
    period,       ///< A period was detected, or the series is too short for its period.
    fallback,     ///< A simpler model stood in, wholly or in part.
    intervals,    ///< The intervals come from the naive errors, or from one value.
    factors,      ///< A factor had gaps or was not used.
    origins,      ///< A backtest had fewer origins, or tuning fewer windows, than were asked for.
    holidays,     ///< The holidays could not be used.
    summary,      ///< The last run of a summary is shorter than the others.
    floor,        ///< A falling forecast stops at 0, where the series has never been.
  };

  Kind kind = Kind::gaps;
  std::string text{};  ///< A clause in lower case, without the series' name or a full stop.
  /// For grouping the notes of many series: it is equal where they say the same thing, and differ
  /// only in counts and times. It is a hash, and may change between releases.
  std::size_t topic = 0;
};

/// What every result tells about its series.
struct Outcome {
  /// Why the series failed, with the remedy; the rest of the result is then empty. Empty if it
  /// did not fail.
  std::string error{};
  std::vector<Note> notes{};
  std::vector<int> periods{};  ///< As given or detected.
  int horizon = 0;
  std::size_t error_topic = 0;  ///< As Note::topic, for the error.
};

struct Interval {
  double level = 0;
  std::vector<double> lower{};
  std::vector<double> upper{};
};

struct Quantile {
  double percent = 0;
  std::vector<double> values{};
};

/// A share of the point forecast. A forecast's parts add up to its values.
struct Part {
  std::string name{};
  std::vector<double> values{};
};

struct Forecast : Outcome {
  std::size_t origin = 0;  ///< The position of the first step.
  std::vector<double> values{};
  std::vector<Interval> intervals{};  ///< In the order of Options::levels.
  std::vector<Quantile> quantiles{};  ///< In the order of Options::quantiles.
  std::size_t stride = 1;  ///< Positions from one value to the next: more than 1 for a summary.
  /// With Options::parts: "base", "calendar", "holidays", and then one for each factor, measured
  /// from its recent mean, or from a flag being off.
  std::vector<Part> parts{};
  /// With Options::correlations, for the automatic model and its families.
  std::optional<StepCorrelations> correlations{};
};

/// The forecasts of a Panel, in flat arrays.
struct PanelForecast {
  struct SeriesNote {
    std::size_t series = 0;
    Note note{};
  };
  struct Failure {
    std::size_t series = 0;
    std::string error{};
    std::size_t error_topic = 0;
  };

  /// Series i's steps are at [offsets[i], offsets[i + 1]) of each array. One that failed has none.
  std::vector<std::size_t> offsets{};
  std::vector<std::size_t> origins{};  ///< The position of each series' first step.
  std::vector<int> horizons{};
  std::vector<int> strides{};                 ///< As in Forecast.
  std::vector<std::array<int, 2>> periods{};  ///< Each series' first and second; 0 for none.
  std::vector<double> values{};
  std::vector<Interval> intervals{};  ///< In the order of Options::levels.
  std::vector<Quantile> quantiles{};  ///< In the order of Options::quantiles.
  std::vector<SeriesNote> notes{};    ///< By ascending series.
  std::vector<Failure> failures{};    ///< By ascending series.
  /// As in Forecast, with each factor name of the call once. It is 0 for a series that lacks it.
  std::vector<Part> parts{};
  /// With Options::correlations, one for each series.
  std::vector<std::optional<StepCorrelations>> correlations{};
};

/// One of the things that a forecast is made of.
struct Cause {
  enum class Kind {
    member,    ///< The value is its mean weight.
    calendar,  ///< A recurring date. The value is what it adds to a point at the recent level.
    holiday,   ///< Likewise.
    /// The value is the mean change in the point forecast for one more unit of it at every step, or
    /// for a flag or word being on and not off. A word is named as in "weather=rain".
    factor,
    shift,    ///< A level shift, named by its time. The value is its size.
    sibling,  ///< A series of the pool that lent its effects, by its id. The value is its weight.
  };

  Kind kind = Kind::member;
  std::string name{};
  double value = 0;
  /// Ascending: the points of a date or holiday up to the forecast's end, or a shift's first point.
  std::vector<std::size_t> positions{};
  /// The mean size of what a date, holiday or factor adds to the steps of this forecast.
  double importance = 0;
  /// Of a factor: its index in Series::factors, and the two values that were compared if it is a
  /// flag or a word. Those are equal for a quantity.
  std::size_t factor = 0;
  double off = 0;
  double on = 0;
};

struct Explanation : Outcome {
  std::vector<Cause> causes{};  ///< In the order of their kinds, and then of their importance.
};

/// A past window that resembles the latest one.
struct Match {
  std::string member{};   ///< "short", "long", "window" (Options::window) or "classic".
  int rank = 0;           ///< Within its member, from 1 for the most similar.
  std::size_t start = 0;  ///< Its first position.
  std::size_t end = 0;    ///< One past its last position, where what followed it begins.
  double r = 0;           ///< Pearson's correlation with the latest window.
  double weight = 0;      ///< Its share of its member's forecast.
  double slope = 0;       ///< latest = slope * window + intercept. NaN unless the model is classic.
  double intercept = 0;
};

struct Matches : Outcome {
  std::size_t origin = 0;        ///< One past the last position of the latest window.
  std::vector<Match> windows{};  ///< By member, then rank.
};

/// A model's errors over a backtest's real (not filled) values.
struct Score {
  Model model = Model::automatic;
  std::size_t origins = 0;
  double mae = 0;
  double rmse = 0;
  double smape = 0;
  double mase = 0;  ///< NaN if the values before the first origin repeat exactly.
  /// For each of Options::levels, the percentage of values inside the interval.
  std::vector<double> coverage{};
  /// With BacktestOptions::breakdown: the MAE at each step, and in each of Backtest::stretches.
  /// NaN where no value was real.
  std::vector<double> mae_by_step{};
  std::vector<double> mae_by_stretch{};
  /// As percentages of the sum of |actual|: the absolute errors, and forecasts less actual values.
  double wape = 0;
  double bias = 0;
  /// With BacktestOptions::crps, else NaN: the mean weighted quantile loss over the deciles.
  double crps = 0;
};

struct Backtest : Outcome {
  std::vector<Score> scores{};  ///< The chosen model's, then those of the other baselines.
  /// With BacktestOptions::breakdown: the first origin of each of at most 200 runs of origins.
  std::vector<std::size_t> stretches{};
};

struct WindowScore {
  int window = 0;
  double mae_choose = 0;  ///< Over the first two thirds of the origins.
  double mae_check = 0;   ///< Over the rest.
};

struct Tuning : Outcome {
  std::vector<WindowScore> scores{};  ///< By ascending window.
  int chosen = 0;                     ///< The window with the least mae_choose.
};

}  // namespace emmsp
