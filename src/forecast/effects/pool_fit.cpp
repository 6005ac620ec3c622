#include "forecast/effects/pool_fit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace emmsp::forecasting {
namespace {

/// A member's residuals, for comparing with the others' at the same times.
struct TimedResiduals {
  std::int64_t last_step = 0;
  int stride = 1;
  std::vector<float> values;
};

/// The variance of the members' sum over the sum of their variances. It is 1 if they err
/// independently, and their number if they all err alike.
double redundancy_of(std::span<const TimedResiduals> members) {
  std::int64_t latest = std::numeric_limits<std::int64_t>::min();
  for (const TimedResiduals& member : members) latest = std::max(latest, member.last_step);
  std::vector<double> sums;
  double squares = 0;
  for (const TimedResiduals& member : members) {
    const std::int64_t skipped = (latest - member.last_step) / member.stride;
    if (skipped > most_table_rows) continue;
    sums.resize(std::max(sums.size(), skipped + member.values.size()));
    auto sum = sums.begin() + skipped;
    for (auto value = member.values.rbegin(); value != member.values.rend(); ++value) {
      *sum++ += *value;
      squares += *value * *value;
    }
  }
  double of_sums = 0;
  for (const double sum : sums) of_sums += sum * sum;
  return of_sums > squares ? of_sums / squares : 1;
}

TimedResiduals timed_residuals(const SeriesRegression& series) {
  const Training& training = series.basis.training;
  const int last = training.range.end - 1;
  const std::int64_t step =
      training.scale.has_times()
          ? calendar::floor_div(training.input->time_at(last) + training.scale.step / 4,
                                training.scale.step)
          : training.input->first_step + last;
  return {step, series.rows.stride, {series.residuals.begin(), series.residuals.end()}};
}

}  // namespace

std::shared_ptr<const PoolFit> PoolFit::learn(std::vector<Training> members,
                                              Regressions& regressions) {
  if (members.size() < 2) return nullptr;
  const Training& first = members.front();
  const bool has_causes =
      first.input->factor_count() > 0 || first.scale.uses_holidays(regressions.calendar());
  // Days share the month, and months their working days. Other steps share only the year.
  const bool has_cycle = first.scale.is_daily() || first.scale.months == 1 ||
                         std::ranges::any_of(members, &Training::has_seen_year);
  if (!has_causes && (!has_cycle || std::ssize(members) < fewest_members_for_cycle)) return nullptr;
  return std::make_shared<const PoolFit>(std::move(members), regressions);
}

PoolFit::PoolFit(std::vector<Training> members, Regressions& regressions)
    : members_(std::move(members)), design_(members_, regressions.calendar()) {
  const auto length = [](const Training& member) { return member.range.end - member.range.begin; };
  share_calendar(design_, regressions.calendar(), *std::ranges::max_element(members_, {}, length));
  std::vector<RegressionTask> tasks;
  for (const Training& member : members_) {
    if (with_year_.size() < 2 && member.has_seen_year())
      with_year_.push_back(static_cast<int>(tasks.size()));
    tasks.push_back({&design_, member, member.range, member.range.end});
  }
  // While the variances are learnt, each member of the core holds a Gram matrix and a covariance.
  const std::size_t bytes_each = 2 * sizeof(double) * design_.size() * design_.size();
  const std::size_t core_size = std::min({tasks.size(), core_members, core_bytes / bytes_each});
  std::vector<Evidence> core(core_size);
  std::vector<TimedResiduals> residuals(core_size);
  std::vector<ZeroCounts> zeros(tasks.size());
  regressions.run(std::span(tasks).first(core_size), [&](std::size_t i, SeriesRegression& series) {
    residuals[i] = timed_residuals(series);
    zeros[i] = series.closures.counts();
    core[i] = std::move(series.evidence);
  });
  prior_ = std::make_unique<PoolPrior>(design_, core, redundancy_of(residuals), tasks.size(),
                                       regressions.workers());

  const std::span<RegressionTask> others = std::span(tasks).subspan(core_size);
  for (RegressionTask& task : others) task.priors = prior_->wide_priors();
  regressions.run(others, [&](std::size_t i, SeriesRegression& series) {
    zeros[core_size + i] = series.closures.counts();
    prior_->add_member(core_size + i, series.evidence);
  });
  prior_->settle(core, regressions.workers());
  for (const ZeroCounts& own : zeros) zeros_.add(own);
}

int PoolFit::place_of(const Input& input) const {
  const auto found = std::ranges::find_if(members_, [&](const Training& member) {
    return member.input->id_hash == input.id_hash &&
           (!input.id.empty() || member.input->values.data() == input.values.data());
  });
  return found == members_.end() ? -1 : static_cast<int>(found - members_.begin());
}

bool PoolFit::lends_year_to(int member) const {
  return std::ranges::any_of(with_year_, [&](int other) { return other != member; });
}

}  // namespace emmsp::forecasting
