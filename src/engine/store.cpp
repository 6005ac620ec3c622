#include "engine/store.hpp"

#include <algorithm>
#include <utility>

#include "device/runtime.hpp"
#include "device/staged_copy.hpp"

namespace emmsp::engine {
namespace {

/// Some numbers on their way to the device.
struct Piece {
  /// Each copy to a GPU has a fixed cost, so shorter pieces are gathered on the host first.
  static constexpr std::size_t worth_a_copy = 1 << 18;

  std::span<const double> source;
  const double** on_device;  ///< Learns where the piece has been put.
  bool is_summed = false;    ///< The running sums of its differences from the first are wanted.
  std::size_t place = 0;

  [[nodiscard]] std::size_t size() const { return source.size() + (is_summed ? 1 : 0); }
  [[nodiscard]] bool is_gathered() const { return is_summed || source.size() < worth_a_copy; }

  void write(double* to) const {
    if (!is_summed) return void(std::ranges::copy(source, to));
    double sum = *to++ = 0;
    for (const double value : source) *to++ = sum += value - source[0];
  }
};

void send(std::span<Piece> pieces, device::Buffer<double>& room, std::vector<double>& gathered) {
  std::size_t total = 0;
  const auto place_those = [&](bool are_gathered) {
    for (Piece& piece : pieces) {
      if (piece.is_gathered() == are_gathered)
        piece.place = std::exchange(total, total + piece.size());
    }
    return total;
  };
  const std::size_t gathered_size = place_those(true);
  double* numbers = room.take(place_those(false)).data();
  if (device::is_gpu && gathered.size() < gathered_size) resize_large(gathered, gathered_size);
  device::for_each_on_host("emmsp::engine::gather", pieces.size(), [&](std::size_t i) {
    const Piece& piece = pieces[i];
    *piece.on_device = numbers + piece.place;
    if (piece.is_gathered())
      piece.write((device::is_gpu ? gathered.data() : numbers) + piece.place);
  });
  if (!device::is_gpu) return;
  device::upload<double>(numbers, std::span(gathered).first(gathered_size));
  for (const Piece& piece : pieces) {
    if (!piece.is_gathered()) device::upload(numbers + piece.place, piece.source);
  }
}

}  // namespace

void Store::load(std::span<const History> histories) {
  series_.assign(histories.size(), {});
  points_ = most_factors_ = 0;
  for (const History& history : histories) {
    points_ += history.values.size();
    most_factors_ = std::max(most_factors_, static_cast<int>(history.factors.size()));
  }
  place_numbers(histories);
  count_filled(histories);
  device_series_ = records_.copy_of(series_);
}

void Store::place_numbers(std::span<const History> histories) {
  std::vector<Piece> pieces;
  // A CPU's kernels read the numbers where they are.
  const auto add = [&](std::span<const double> numbers, const double*& on_device) {
    on_device = numbers.data();
    if (device::is_gpu && !numbers.empty()) pieces.push_back({numbers, &on_device});
  };
  std::vector<device::StoredFactor> factors;
  factors.reserve(histories.size() * most_factors_);  // The pieces point into it.
  for (std::size_t i = 0; i < histories.size(); ++i) {
    const History& history = histories[i];
    device::StoredSeries& series = series_[i];
    series.size = static_cast<int>(history.values.size());
    add(history.values, series.values);
    add(history.readings, series.readings);
    series.factor_count = static_cast<int>(history.factors.size());
    for (const auto& factor : history.factors) {
      auto& [values, sums] = factors.emplace_back();
      add(factor, values);
      pieces.push_back({factor, &sums, true});
      series.factor_size = static_cast<int>(factor.size());
    }
  }
  send(pieces, numbers_, gathered_);
  for (std::size_t i = 0; i < histories.size(); ++i) {
    if (histories[i].readings.empty()) series_[i].readings = series_[i].values;
  }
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
