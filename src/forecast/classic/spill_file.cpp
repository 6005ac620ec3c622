#include "forecast/classic/spill_file.hpp"

#include <unistd.h>

#include <utility>

#include "core/temporary_file.hpp"

namespace emmsp::forecasting {
namespace {

constexpr std::size_t most_spilled_bytes = std::size_t{1} << 30;

}  // namespace

SpillFile::SpillFile() : file_(open_temporary(), std::fclose) {}

void SpillFile::put(int n, std::span<const double> values, std::uint8_t has_forecast) {
  const std::size_t bytes = values.size_bytes();
  if (!file_ || places_.contains(n)) return;
  if (free_offsets_.empty()) {
    if (size_ + bytes > most_spilled_bytes) return;
    free_offsets_.push_back(std::exchange(size_, size_ + bytes));
  }
  const std::size_t offset = free_offsets_.back();
  const ssize_t written =
      pwrite(fileno(file_.get()), values.data(), bytes, static_cast<off_t>(offset));
  if (!std::cmp_equal(written, bytes)) {
    // The disk is full, and the results may need the room.
    file_.reset();
    places_.clear();
    return;
  }
  free_offsets_.pop_back();
  places_[n] = {offset, has_forecast};
}

bool SpillFile::get(int n, std::span<double> values, std::uint8_t& has_forecast) const {
  const auto place = places_.find(n);
  if (place == places_.end()) return false;
  const ssize_t read = pread(fileno(file_.get()), values.data(), values.size_bytes(),
                             static_cast<off_t>(place->second.offset));
  if (!std::cmp_equal(read, values.size_bytes())) return false;
  has_forecast = place->second.has_forecast;
  return true;
}

void SpillFile::forget_before(int n) {
  while (!places_.empty() && places_.begin()->first < n) {
    free_offsets_.push_back(places_.begin()->second.offset);
    places_.erase(places_.begin());
  }
}

}  // namespace emmsp::forecasting
