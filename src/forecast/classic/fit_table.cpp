#include "forecast/classic/fit_table.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace emmsp::forecasting {
namespace {

constexpr int unneeded = -1;
constexpr int needed = -2;

/// Like a real forecast, a trial starts after a real value. It also needs one to be scored on.
bool is_trial(const Job& job, int n) {
  if (!job.settings.can_try(n)) return false;
  const auto& filled = job.data.filled;
  if (filled.empty()) return true;
  const auto end = filled.begin() + n + job.settings.horizon();
  return filled[n - 1] == 0 && std::find(filled.begin() + n, end, 0) != end;
}

}  // namespace

std::span<const int> list_trials(const Job& job, int n, std::array<int, most_trials>& storage) {
  const int spacing = job.settings.trial_spacing(n);
  std::size_t count = 0;
  for (int t = job.settings.latest_trial(n); t >= n / 2 && count < most_trials; t -= spacing) {
    if (is_trial(job, t)) storage[count++] = t;
  }
  return {storage.data(), count};
}

FitTable::FitTable(std::span<const Job> jobs, int job, bool has_trials)
    : job_(&jobs[job]), index_(job), has_trials_(has_trials), width_(job_->settings.horizon()) {}

/// Whether the origin one trial spacing earlier is in this table. If so, its trials are marked
/// already, and they are all of this origin's but the latest.
bool FitTable::follows_marked(std::size_t origin, int spacing) const {
  if (origin == begin_) return false;
  const std::size_t back = spacing / (job_->origins()[origin] - job_->origins()[origin - 1]);
  if (back == 0 || back > origin - begin_) return false;
  const int earlier = job_->known_at(origin - back);
  return earlier == job_->known_at(origin) - spacing && job_->settings.can_fit(earlier) &&
         job_->settings.trial_spacing(earlier) == spacing;
}

std::size_t FitTable::mark_needed(std::size_t most_rows) {
  std::size_t count = 0;
  const auto mark = [&](int n) { count += std::exchange(rows_[n - lowest_], needed) == unneeded; };
  std::array<int, most_trials> storage{};
  begin_ = end_;
  lowest_ = job_->known_at(begin_) / (has_trials_ ? 2 : 1);
  for (; !is_last() && (end_ == begin_ || count < most_rows); ++end_) {
    const int n = job_->known_at(end_);
    if (!job_->settings.can_fit(n)) continue;
    rows_.resize(n - lowest_ + 1, unneeded);
    mark(n);
    if (!has_trials_) continue;
    if (follows_marked(end_, job_->settings.trial_spacing(n))) {
      const int latest = job_->settings.latest_trial(n);
      if (latest >= n / 2 && is_trial(*job_, latest)) mark(latest);
    } else {
      for (const int trial : list_trials(*job_, n, storage)) mark(trial);
    }
  }
  return count;
}

/// The earliest trial that any origin after this table's will need. Trials move on with their
/// origins, so only the origins within the next trial spacing have to be asked.
int FitTable::earliest_to_come() const {
  int earliest = std::numeric_limits<int>::max();
  if (is_last() || !has_trials_ || !uses_kernels(job_->settings.model())) return earliest;
  const int first = job_->known_at(end_);
  const int stop = first + job_->settings.trial_spacing(first);
  std::array<int, most_trials> storage{};
  for (std::size_t i = end_; i < job_->origins().size() && job_->known_at(i) < stop; ++i) {
    const auto trials = list_trials(*job_, job_->known_at(i), storage);
    if (!trials.empty()) earliest = std::min(earliest, trials.back());
  }
  return earliest;
}

/// At a short stride and a long horizon, more fits lie between an origin and its earliest trial
/// than a table holds. Each would be made again for each of its trials, were it not put aside.
void FitTable::spill(std::span<const int> old_rows, int old_lowest, int earliest) {
  for (int n = earliest; n < old_lowest + std::ssize(old_rows); ++n) {
    const int row = old_rows[n - old_lowest];
    if (row == unneeded || (n - lowest_ < std::ssize(rows_) && rows_[n - lowest_] == needed))
      continue;
    if (!spill_file_) spill_file_ = std::make_unique<SpillFile>();
    spill_file_->put(n, row_values(row), has_forecast_[row]);
  }
}

void FitTable::advance(std::ptrdiff_t& budget, std::vector<PendingFit>& missing) {
  const std::vector<int> old_rows = std::exchange(rows_, {});
  const int old_lowest = lowest_;
  const std::size_t row_bytes = width_ * sizeof(double) + sizeof(PendingFit) + sizeof(Request);
  const std::size_t count = mark_needed(budget / row_bytes);
  const int earliest = earliest_to_come();
  spill(old_rows, old_lowest, earliest);
  // Room for a full table from the start, since growing would hold two copies at once.
  if (!is_last()) values_.reserve((budget / row_bytes + most_trials + 1) * width_);
  budget -= static_cast<std::ptrdiff_t>(count * row_bytes);
  has_forecast_.resize(std::max(has_forecast_.size(), count));
  values_.resize(has_forecast_.size() * width_);

  std::vector<bool> is_taken(has_forecast_.size());
  const std::size_t shift = lowest_ - old_lowest;
  for (std::size_t i = 0; i < rows_.size() && i + shift < old_rows.size(); ++i) {
    if (rows_[i] != needed || old_rows[i + shift] == unneeded) continue;
    rows_[i] = old_rows[i + shift];
    is_taken[rows_[i]] = true;
  }
  for (int i = 0, row = 0; i < std::ssize(rows_); ++i) {
    if (rows_[i] != needed) continue;
    while (is_taken[row]) ++row;
    if (!spill_file_ || !spill_file_->get(lowest_ + i, row_values(row), has_forecast_[row])) {
      missing.push_back({index_, lowest_ + i, row_values(row).data(), &has_forecast_[row]});
      has_forecast_[row] = 0;
    }
    rows_[i] = row++;
  }
  if (spill_file_) spill_file_->forget_before(earliest);
}

}  // namespace emmsp::forecasting
