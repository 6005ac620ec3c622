// What a caller hands to emmsp. Later releases add members only at the end of a struct, with a
// default that keeps the earlier behaviour.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace emmsp {

/// A time as the series' own clock shows it, such as `std::chrono::local_days{2024y / 1 / 31}`.
using Time = std::chrono::local_time<std::chrono::microseconds>;

/// An external factor, aligned with its series. Its values must reach the forecast's last step,
/// unless it has a `fill` or `is_past`. NaN or an infinity is a gap.
struct Factor {
  /// What a gap stands for. `automatic` takes the gaps of a factor that has had only one value for
  /// a flag that is off, and those of a mostly empty factor of words for a word of their own. It
  /// interpolates a factor on a coarser step, and otherwise repeats the last value.
  enum class Fill { automatic, zero, last, linear };

  std::string name{};
  std::span<const double> values{};
  /// If not empty, each value is an index into these. Series may number the same words differently.
  std::span<const std::string> words{};
  bool is_categorical = false;  ///< Its numbers are codes, and not quantities.
  bool is_past = false;         ///< It is known only up to the origin, and never read past it.
  Fill fill = Fill::automatic;
};

/// What the series of one table teach each other. See learn_pool().
class Pool;

struct Vintage;

/// A view of equally spaced values. NaN or an infinity is a missing value. A forecast starts
/// after the last real value, so shorten `values` to forecast from an earlier point.
/// A position is an index into `values`, and may lie past their end.
struct Series {
  std::span<const double> values{};
  /// At most two seasonal periods in points, the second a multiple of the first. Empty means that
  /// there is none. Unset, they follow from the frequency, or one is detected from the values.
  std::optional<std::vector<int>> periods{};
  /// If not 0, detection tests this period alone, such as 52 for weekly data.
  int candidate_period = 0;
  std::vector<Factor> factors{};
  /// Words a position for notes and errors, such as by its timestamp. It may be called from
  /// several threads at once. By default it is its time, or without one "point 1" for position 0.
  std::function<std::string(std::size_t position)> name_position{};
  /// The distance between values, such as "15min", "h", "D", "B", "W", "M", "Q" or "Y".
  std::string_view frequency{};
  std::optional<Time> start{};  ///< Of values[0]. It needs a frequency.
  int horizon = 0;              ///< If not 0, it replaces Options::horizon for this series.
  int summary_step = 0;         ///< If not 0, it replaces Summary::step for this series.
  /// In place of `start`, for values that are not evenly spaced, as when a shop closes at night:
  /// the time of any position, coming ones too. It may be called from several threads at once.
  std::function<Time(std::size_t position)> time_at{};
  /// For a forecast during which the clocks skip or repeat a time. Each step takes the forecast of
  /// the point that is listed for it, counted from 0, and the list's length is the horizon.
  std::span<const int> coming_points{};
  /// For a backtest, if the series at a past origin was more than these values cut short, such as
  /// by having other closed times. It gives null where the cut values will do for that horizon.
  std::function<std::shared_ptr<const Vintage>(std::size_t origin, int horizon)> vintage_at{};
  /// Unique in its table. A pool chooses its sample by the ids, and explain() names siblings by
  /// them.
  std::string_view id{};
  std::shared_ptr<const Pool> pool{};  ///< If set, it replaces Options::pool for this series.
  /// Without times: the number of values[0]'s step, on a count that a pool's series share.
  std::int64_t first_step = 0;
};

/// A series as it was known at a past origin. If it cannot be forecast, that origin is left out.
struct Vintage {
  Series series{};
  /// For each step of its forecast, the position of the actual value in the whole series, if any.
  std::vector<std::optional<std::size_t>> positions{};
};

/// Many series of one frequency in a few flat arrays. Members mean what they do in Series.
struct Panel {
  std::span<const double> values{};
  /// One more than there are series: series i is values[offsets[i], offsets[i + 1]).
  std::span<const std::size_t> offsets{};
  std::string_view frequency{};
  std::span<const Time> starts{};  ///< One for each series, or none.
  std::optional<std::vector<int>> periods{};
  std::vector<Factor> factors{};  ///< Each holds its values for all the series.
  /// As `offsets`, for the factors, which run past their series' ends.
  std::span<const std::size_t> factor_offsets{};
};

/// `analog` and `structural` are each one family of the automatic model's members, run alone.
enum class Model { automatic, classic, seasonal_naive, naive, analog, structural };

/// What a forecast's values are. `automatic` is the median, but the mean for sparse counts, whose
/// medians are 0 and do not add up.
enum class Point { automatic, median, mean };

/// A day that is unlike others, such as a holiday or a sale. Days of one name share an effect.
struct Event {
  std::chrono::local_days day{};
  std::string name{};
};

/// Asks for one statistic of each run of steps, in place of the steps themselves.
struct Summary {
  enum class Statistic { sum, mean, max };

  Statistic statistic = Statistic::sum;
  int step = 0;  ///< Points in a run. 0 means the whole horizon.
};

struct Options {
  Model model = Model::automatic;
  int horizon = 0;    ///< Points to forecast. 0 means one period, or 12 without one.
  int window = 0;     ///< Length of the compared windows. 0 leaves it to the model.
  int step = 0;       ///< Distance between candidate windows. 0 means the period.
  int neighbors = 0;  ///< Windows in a fit. 0 means 400, or 1 for the classic model.
  std::vector<double> levels{80, 95};  ///< Of the intervals, in percent.
  /// The lowest value to forecast; minus infinity for none. Unset, it is 0 as long as no value
  /// is negative, apart from a few returns.
  std::optional<double> floor{};
  bool repair_outliers = true;  ///< For the automatic model and its families.
  /// Hears the finished share of the work, from 0 to 1, on the calling thread. An exception from
  /// it ends the call.
  std::function<void(double share)> progress{};
  /// Words an option for the advice in notes and errors, for a program with its own names for
  /// them. It gets, say, ("period", "24") or ("horizon", ""), from several threads at once.
  std::function<std::string(std::string_view option, std::string_view value)> name_option{};
  /// Countries and regions whose public holidays count, by ISO 3166 code, such as "US" or "DE-BY".
  std::vector<std::string> holidays{};
  std::vector<Event> events{};      ///< The caller's own holidays, past and coming, in any order.
  std::vector<double> quantiles{};  ///< To give besides the intervals, in percent.
  Point point = Point::automatic;
  std::optional<double> ceiling{};  ///< The highest value to forecast.
  bool learn_dates = true;          ///< Look for recurring dates in series that have times.
  std::optional<Summary> summary{};
  /// From learn_pool(). Without one, each series stands alone.
  std::shared_ptr<const Pool> pool{};
  bool parts = false;         ///< Fill in Forecast::parts and Prediction::parts.
  bool correlations = false;  ///< Likewise their `correlations`.
};

/// Where a backtest forecasts from. The last origin is one horizon before the series' end.
struct Origins {
  int count = 0;     ///< 0 means 100, or as many as the later half of the series holds.
  int stride = 0;    ///< 0 means the horizon.
  bool all = false;  ///< Go back as far as the model can forecast, whatever `count` says.
};

/// The mean correlation between the errors of two steps, within runs of 2, 4, 8, ... steps. It says
/// how uncertain a sum over any run is. Entries past the horizon repeat the horizon's.
using StepCorrelations = std::array<float, 16>;

/// One forecast of a backtest. Its spans last until the callback returns.
struct Prediction {
  std::size_t series = 0;  ///< Its index in the call.
  std::size_t origin = 0;  ///< The position of the first step; the cutoff is the one before.
  std::span<const double> actual{};  ///< NaN where missing.
  std::span<const double> values{};
  /// The bound for level i and step h is at i * values.size() + h.
  std::span<const double> lower{};
  std::span<const double> upper{};
  std::span<const double> quantiles{};  ///< Laid out as the bounds are.
  std::size_t stride =
      1;  ///< As in Forecast. A summary of `actual` is NaN if any value is missing.
  const Vintage* vintage = nullptr;  ///< What the forecast was made from, if it was one.
  std::span<const double> parts{};   ///< Those of Forecast::parts, laid out as the bounds are.
  std::optional<StepCorrelations> correlations{};  ///< As in Forecast.
};

struct BacktestOptions {
  Origins origins{};
  /// Also score the classic and the two naive models, with their default settings and no factors.
  bool baselines = true;
  bool breakdown = false;  ///< Fill in each score's error by step and over time.
  /// Receives the chosen model's forecasts by series, then origin, on the calling thread.
  std::function<void(const Prediction&)> on_prediction{};
  bool crps = false;  ///< Fill in Score::crps, which needs every forecast's deciles.
};

struct TuneOptions {
  Origins origins{};
  /// Window lengths to compare. Empty means 1 to 30 periods, or horizons without a period.
  std::vector<int> windows{};
};

/// What the kernels may use.
struct Resources {
  int threads = 0;              ///< 0 follows OMP_NUM_THREADS, the allocation and the affinity.
  std::optional<int> device{};  ///< Among the visible GPUs.
};

}  // namespace emmsp
