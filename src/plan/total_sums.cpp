#include "plan/total_sums.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <functional>
#include <system_error>
#include <utility>

#include "core/temporary_file.hpp"
#include "emmsp/error.hpp"

namespace emmsp::plan {
namespace {

/// A write that stops short sets no errno, and means a full disk.
void require_file(bool has_worked) {
  if (has_worked) return;
  throw Error(Error::Kind::system,
              "cannot keep the sums of the totals in the folder that TMPDIR names: " +
                  std::generic_category().message(errno != 0 ? errno : ENOSPC));
}

off_t bytes_of(std::size_t numbers) { return static_cast<off_t>(numbers * sizeof(double)); }

}  // namespace

TotalSums::TotalSums(const Hierarchy& hierarchy, std::size_t size, std::size_t most_bytes)
    : hierarchy_(hierarchy), size_(size), members_(hierarchy.totals().size()) {
  const std::size_t numbers = size * members_.size();
  if (numbers * sizeof(double) <= most_bytes) {
    memory_.resize(numbers);
    return;
  }
  file_.reset(open_temporary());
  require_file(file_ && ftruncate(fileno(file_.get()), bytes_of(numbers)) == 0);
}

void TotalSums::add(std::size_t series, std::span<const double> part, std::size_t offset) {
  if (part.empty()) return;
  if (offset + part.size() > size_)
    throw Error(Error::Kind::data, "a series' share of the totals has the wrong size");
  const bool is_new = series >= next_new_series_;
  if (is_new) next_new_series_ = series + 1;
  for (const std::uint32_t total : hierarchy_.totals_of(series)) {
    members_[total] += is_new ? 1 : 0;
    const std::size_t place = total * size_ + offset;
    if (!file_) {
      std::transform(part.begin(), part.end(), &memory_[place], &memory_[place], std::plus());
      continue;
    }
    std::vector<double> sum = of(total, offset, part.size());
    std::ranges::transform(part, sum, sum.begin(), std::plus());
    errno = 0;
    require_file(
        std::cmp_equal(pwrite(fileno(file_.get()), sum.data(), part.size_bytes(), bytes_of(place)),
                       part.size_bytes()));
  }
}

std::vector<double> TotalSums::of(std::size_t total, std::size_t offset, std::size_t count) const {
  if (members_[total] == 0) return {};
  const std::size_t place = total * size_ + offset;
  if (!file_) return {memory_.data() + place, memory_.data() + place + count};
  std::vector<double> sum(count);
  require_file(pread(fileno(file_.get()), sum.data(), count * sizeof(double), bytes_of(place)) ==
               bytes_of(count));
  return sum;
}

}  // namespace emmsp::plan
