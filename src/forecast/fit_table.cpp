#include "forecast/fit_table.hpp"

#include <algorithm>
#include <utility>

namespace emmsp::forecasting {
namespace {

constexpr int unneeded = -1;
constexpr int needed = -2;

/// Like a real forecast, a trial starts after a real value. It also needs one to be scored on.
bool is_trial(const Job& job, int n) {
  if (!job.recipe.can_try(n)) return false;
  const auto& filled = job.data.filled;
  if (filled.empty()) return true;
  const auto end = filled.begin() + n + job.recipe.horizon();
  return filled[n - 1] == 0 && std::find(filled.begin() + n, end, 0) != end;
}

}  // namespace

std::span<const int> list_trials(const Job& job, int n, std::array<int, most_trials>& storage) {
  const int spacing = job.recipe.trial_spacing(n);
  std::size_t count = 0;
  for (int t = job.recipe.latest_trial(n); t >= n / 2 && count < most_trials; t -= spacing) {
    if (is_trial(job, t)) storage[count++] = t;
  }
  return {storage.data(), count};
}

FitTable::FitTable(std::span<const Job> jobs, int job, bool has_trials)
    : job_(&jobs[job]),
      index_(job),
      has_trials_(has_trials),
      width_(job_->recipe.horizon() * (job_->recipe.is_automatic() ? 2 : 1)) {}

/// Whether the origin one trial spacing earlier is marked, and with it all trials but the latest.
bool FitTable::follows_marked(std::size_t origin, int spacing) const {
  if (origin == begin_) return false;
  const std::size_t back = spacing / (job_->origins[origin] - job_->origins[origin - 1]);
  if (back == 0 || back > origin - begin_) return false;
  const int earlier = job_->known_at(origin - back);
  return earlier == job_->known_at(origin) - spacing && job_->recipe.can_fit(earlier) &&
         job_->recipe.trial_spacing(earlier) == spacing;
}

std::size_t FitTable::mark_needed(std::size_t most_rows) {
  std::size_t count = 0;
  const auto mark = [&](int n) { count += std::exchange(rows_[n - lowest_], needed) == unneeded; };
  std::array<int, most_trials> storage{};
  begin_ = end_;
  lowest_ = std::max(job_->known_at(begin_), 0) / (has_trials_ ? 2 : 1);
  for (; !is_last() && (end_ == begin_ || count < most_rows); ++end_) {
    const int n = job_->known_at(end_);
    if (!job_->recipe.can_fit(n)) continue;
    rows_.resize(n - lowest_ + 1, unneeded);
    mark(n);
    if (!has_trials_) continue;
    if (follows_marked(end_, job_->recipe.trial_spacing(n))) {
      const int latest = job_->recipe.latest_trial(n);
      if (latest >= n / 2 && is_trial(*job_, latest)) mark(latest);
    } else {
      for (const int trial : list_trials(*job_, n, storage)) mark(trial);
    }
  }
  return count;
}

void FitTable::advance(std::ptrdiff_t& budget, std::vector<Row>& missing) {
  const std::vector<int> old_rows = std::exchange(rows_, {});
  const int old_lowest = lowest_;
  const std::size_t row_bytes = width_ * sizeof(double) + sizeof(Row) + sizeof(Request);
  const std::size_t count = mark_needed(budget / row_bytes);
  // Room for a full table from the start, since growing would hold two copies at once.
  if (!is_last()) values_.reserve((budget / row_bytes + most_trials + 1) * width_);
  budget -= static_cast<std::ptrdiff_t>(count * row_bytes);
  votes_.resize(std::max(votes_.size(), count));
  values_.resize(votes_.size() * width_);

  std::vector<bool> is_taken(votes_.size());
  const std::size_t shift = lowest_ - old_lowest;
  for (std::size_t i = 0; i < rows_.size() && i + shift < old_rows.size(); ++i) {
    if (rows_[i] != needed || old_rows[i + shift] == unneeded) continue;
    rows_[i] = old_rows[i + shift];
    is_taken[rows_[i]] = true;
  }
  for (int i = 0, row = 0; i < std::ssize(rows_); ++i) {
    if (rows_[i] != needed) continue;
    while (is_taken[row]) ++row;
    missing.push_back({index_, lowest_ + i, &values_[row * width_], &votes_[row]});
    votes_[row] = 0;
    rows_[i] = row++;
  }
}

}  // namespace emmsp::forecasting
