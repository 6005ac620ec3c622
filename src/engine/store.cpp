#include "engine/store.hpp"

#include <algorithm>
#include <utility>

#include "device/staged_copy.hpp"

namespace emmsp::engine {
namespace {

/// Appends pieces to device memory. Each copy to a GPU has a fixed cost, so short ones go together.
class Appender {
 public:
  explicit Appender(double* destination) : next_(destination) {}

  /// Returns where the piece will be, once flushed.
  const double* append(std::span<const double> piece) {
    constexpr std::size_t worth_a_copy = 1 << 18;
    if (waiting_.size() + piece.size() >= worth_a_copy) flush();
    const double* place = next_ + waiting_.size();
    if (piece.size() >= worth_a_copy) {
      send(piece);
    } else {
      waiting_.insert(waiting_.end(), piece.begin(), piece.end());
    }
    return place;
  }

  void flush() {
    if (!waiting_.empty()) send(waiting_);
    waiting_.clear();
  }

 private:
  void send(std::span<const double> piece) {
    device::upload(next_, piece);
    next_ += piece.size();
  }

  double* next_;
  std::vector<double> waiting_;
};

}  // namespace

void Store::load(std::span<const History> histories) {
  series_.assign(histories.size(), {});
  points_ = 0;
  for (const History& history : histories) points_ += history.values.size();
  place_numbers(histories);
  count_filled(histories);
  device_series_ = records_.copy_of(series_);
}

void Store::place_numbers(std::span<const History> histories) {
  std::size_t total = 0;
  for (const History& history : histories) {
    if (device::is_gpu) total += history.values.size() + history.readings.size();
    for (const auto& factor : history.factors)
      total += (device::is_gpu ? 2 : 1) * factor.size() + 1;
  }
  Appender appender(numbers_.take(total).data());
  const auto on_device = [&](std::span<const double> numbers) {
    return device::is_gpu ? appender.append(numbers) : numbers.data();
  };
  std::vector<device::StoredFactor> factors;
  std::vector<double> sums;
  for (std::size_t i = 0; i < histories.size(); ++i) {
    const History& history = histories[i];
    device::StoredSeries& series = series_[i];
    series.size = static_cast<int>(history.values.size());
    series.values = on_device(history.values);
    series.readings = history.readings.empty() ? series.values : on_device(history.readings);
    series.factor_count = static_cast<int>(history.factors.size());
    for (const auto& factor : history.factors) {
      sums.resize(factor.size() + 1);
      double sum = 0;
      for (std::size_t t = 0; t < factor.size(); ++t) sums[t + 1] = sum += factor[t] - factor[0];
      factors.push_back({on_device(factor), appender.append(sums)});
      series.factor_size = static_cast<int>(factor.size());
    }
  }
  appender.flush();
  if (factors.empty()) return;
  const device::StoredFactor* next = factors_.copy_of(factors).data();
  for (device::StoredSeries& series : series_)
    series.factors = std::exchange(next, next + series.factor_count);
}

void Store::count_filled(std::span<const History> histories) {
  std::vector<int> counts;
  for (const History& history : histories) {
    if (history.filled.empty()) continue;
    counts.push_back(0);
    for (const std::uint8_t filled : history.filled)
      counts.push_back(counts.back() + (filled != 0 ? 1 : 0));
  }
  if (counts.empty()) return;
  const int* next = filled_before_.copy_of(counts).data();
  for (std::size_t i = 0; i < histories.size(); ++i) {
    if (histories[i].filled.empty()) continue;
    series_[i].filled_before = next;
    next += histories[i].filled.size() + 1;
  }
}

}  // namespace emmsp::engine
