#include "forecast/effects/trace.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/distribution.hpp"
#include "forecast/effects/extrapolation.hpp"
#include "forecast/effects/mean_gain.hpp"

namespace emmsp::forecasting {
namespace {

int part_of(int term) {
  if (term >= first_factor_term) return first_factor_part + term - first_factor_term;
  return term == holidays_term ? holidays_part : calendar_part;
}

/// The effects in the forms that a walk over the positions needs.
class EffectTracer {
 public:
  /// A CPU stalls if it reads a vector of numbers that it has only just written one by one. So rows
  /// are written this many at a time, and then read.
  static constexpr int rows_at_once = 16;

  EffectTracer(const SeriesRegression& series, const SeriesEffects& found)
      : series_(series),
        design_(series.basis.design),
        found_(found),
        whole_(found.posterior.effects.cast<float>()),
        taken_(VectorXf::Zero(RegressionRequest{.regressors = design_.size()}.width())),
        reference_(taken_),
        row_(taken_),
        written_(MatrixXf::Zero(taken_.size(), rows_at_once)) {
    const Training& training = series.basis.training;
    const double sub_daily_share =
        std::clamp(share_per_explained * series.evidence.explained, +least_sub_daily_share, 1.0);
    const bool is_sub_daily = design_.scale.is_sub_daily();
    const double cycle_share =
        is_sub_daily ? sub_daily_share : (training.has_seen_year() ? long_series_cycle_share : 1);
    of(whole_, trend_term).setZero();
    of(whole_, cycle_term) = (cycle_share * found.cycle).cast<float>();
    // The members would smooth away what was left of a single week's effect.
    of(whole_, cycle_term).tail(design_.weeks) = found.cycle.tail(design_.weeks).cast<float>();
    taken_.head(whole_.size()) = whole_;
    const int doubtful = design_.size() - design_.first_of(holidays_term);
    covariance_ = found.posterior.covariance.bottomRightCorner(doubtful, doubtful).cast<float>();
    for (int f = 0; f < std::ssize(design_.factors); ++f) {
      const FactorCoding& coding = design_.factors[f];
      const int term = first_factor_term + f;
      if (coding.kind != FactorCoding::Kind::quantity) continue;
      of(reference_, term) = of(series.recent_row, term);
      if (is_sub_daily && !coding.is_past) of(taken_, term) *= static_cast<float>(sub_daily_share);
    }
  }

  [[nodiscard]] bool has_causes() const { return !whole_.tail(covariance_.rows()).isZero(0); }
  [[nodiscard]] bool is_flat() const { return (whole_.array() == 0).all(); }

  void write(BasisWalk& walk, bool is_last) {
    walk.write_row(written_.col(walk.position() % rows_at_once).data(), is_last);
  }

  /// Makes a position's row, which has been written, the current one. Returns its change.
  float read(int position) {
    row_ = written_.col(position % rows_at_once) - reference_;
    if (series_.closures.is_idle(position)) row_.setZero();
    return change_of(row_.dot(taken_));
  }

  float read(BasisWalk& walk, bool is_last) {
    write(walk, is_last);
    return read(walk.position());
  }

  /// Of the current row. A part has all of a factor's effect, though the members may carry a share.
  void write_part_sizes(float* sizes) const {
    for (int term = cycle_term; term < design_.terms(); ++term)
      sizes[part_of(term)] += static_cast<float>(series_.response.size_of(effect_of(term)));
  }

  /// Of the current row, without its shape through the day. A slight one counts as none.
  [[nodiscard]] float holiday_level() const {
    const int first = design_.first_of(holidays_term);
    const int count = design_.size_of(holidays_term) - design_.holiday_shapes();
    const float level = row_.segment(first, count).dot(whole_.segment(first, count));
    return level * level > least_holiday_level * series_.evidence.noise_variance ? level : 0;
  }

  /// Of the current row: how far the holidays and factors raise it, as a logarithm, or 0.
  [[nodiscard]] double rise() const {
    return std::max(series_.response.size_of(doubtful_effect()), 0.0);
  }

  /// Counts the current row among the recent ones. The members' trials have met effects of their
  /// size, and so only a larger one adds doubt.
  void see_recent() {
    usual_squared_size_ += (squared_size() - usual_squared_size_) / ++recent_rows_;
  }

  /// Sets the doubt of the current row, whose change is `change`. `variance` comes on top.
  void find_doubt(const HolidayStep& holidays, double variance, float change,
                  RegressedEffects::Coming& coming) const {
    const Response& response = series_.response;
    const VectorXf row = doubtful_row();
    // On sub-daily data the analog members see the factors, and their spreads have this doubt.
    if (!row.isZero(0) && (!design_.scale.is_sub_daily() || holidays.has_holiday)) {
      variance +=
          doubt_of_variance * std::max(row.dot(dots_with_columns(covariance_, row)), 0.0F) +
          doubt_of_size * doubt_of_size * std::max(squared_size() - usual_squared_size_, 0.0);
    }
    if (holidays.is_unseen && !row.isZero(0)) {
      // Nothing says that it is kept as the others are, so the 95% interval reaches an ordinary
      // day.
      const bool may_close = series_.closures.closes_on_holidays();
      const double size = response.size_of(effect_of(holidays_term));
      const double lost = may_close ? 1 : (response.multiplies() ? 1 - gain_of(size) : size);
      (may_close || response.multiplies() ? coming.doubt_share : coming.doubt) =
          static_cast<float>(std::abs(lost) / knot_normal_deviate(knot_count - 1));
      variance += found_.new_word_variance;
    }
    if (coming.closed_by >= 0) return;
    const double deviation = response.size_of(std::sqrt(variance));
    float& doubt = response.multiplies() ? coming.doubt_share : coming.doubt;
    doubt = static_cast<float>(
        std::hypot(doubt, response.multiplies() ? change * deviation : deviation));
  }

  /// For each of so many steps, the variance that the past factors' unknown course adds.
  [[nodiscard]] std::vector<double> past_factor_variances(int steps) const {
    std::vector<double> variances;
    for (int f = 0; f < std::ssize(design_.factors); ++f) {
      if (!design_.factors[f].is_past) continue;
      variances.resize(steps);
      const auto lags = of(whole_, first_factor_term + f);
      const auto [persistence, innovation] = series_.basis.factors[f].continuation();
      double response = 0;
      double sum = 0;
      for (int step = 0; step < steps; ++step) {
        response = persistence * response + (step < lags.size() ? lags[step] : 0);
        variances[step] += innovation * (sum += response * response);
      }
    }
    return variances;
  }

 private:
  template <class Vector>
  [[nodiscard]] auto of(Vector& vector, int term) const -> decltype(vector.segment(0, 0)) {
    return vector.segment(design_.first_of(term), design_.size_of(term));
  }

  [[nodiscard]] Eigen::VectorBlock<const VectorXf> doubtful_row() const {
    return row_.segment(design_.first_of(holidays_term), covariance_.rows());
  }

  [[nodiscard]] double doubtful_effect() const {
    return doubtful_row().dot(whole_.tail(covariance_.rows()));
  }

  [[nodiscard]] double squared_size() const { return std::pow(doubtful_effect(), 2); }

  [[nodiscard]] double effect_of(int term) const { return of(row_, term).dot(of(whole_, term)); }

  [[nodiscard]] float change_of(double effect) const {
    const double size = series_.response.size_of(effect);
    return static_cast<float>(series_.response.multiplies() ? gain_of(size) : size);
  }

  const SeriesRegression& series_;
  const Design& design_;
  const SeriesEffects& found_;
  VectorXf whole_;
  // These are padded with zeros to whole vectors.
  VectorXf taken_;      ///< The share of those that is taken out of the history.
  VectorXf reference_;  ///< The row that has no effect: quantities at their recent means.
  VectorXf row_;
  MatrixXf written_;
  /// Of the holidays and factors. The members' trials have met the calendar, so it needs no doubt.
  MatrixXf covariance_;
  double usual_squared_size_ = 0;
  double recent_rows_ = 0;
};

void remove_unsupported(const SeriesRegression& series, SeriesEffects& found) {
  const Design& design = series.basis.design;
  Posterior& posterior = found.posterior;
  const bool is_sound = !series.response.is_degenerate() && posterior.effects.allFinite() &&
                        posterior.covariance.diagonal().allFinite() && found.cycle.allFinite();
  if (!is_sound) found.cycle.setZero();
  for (int term = 0; term < design.terms(); ++term) {
    found.is_supported[term] = found.is_supported[term] && is_sound;
    if (found.is_supported[term]) continue;
    posterior.effects.segment(design.first_of(term), design.size_of(term)).setZero();
    posterior.covariance.middleRows(design.first_of(term), design.size_of(term)).setZero();
    posterior.covariance.middleCols(design.first_of(term), design.size_of(term)).setZero();
  }
}

void mark_closures(const SeriesRegression& series, Effects& effects) {
  if (!series.closures.any()) return;
  const PositionRange range = series.basis.range;
  effects.regressed.is_closed.resize(range.end);
  for (int t = range.begin; t < range.end; ++t) {
    const int closed_by = series.closures.closed_by(t);
    effects.regressed.is_closed[t] = closed_by >= 0;
    if (closed_by >= first_factor_term)
      effects.factors[closed_by - first_factor_term].has_effect = true;
  }
}

/// Writes the changes before the first origin. Returns what the mean gains, if the effects scatter.
std::optional<MeanGain> trace_past(const Basis& basis, BasisWalk& walk, EffectTracer& tracer,
                                   Effects& effects) {
  RegressedEffects& regressed = effects.regressed;
  const Training& training = basis.training;
  const double memory = training.memory();
  std::optional<MeanGain> mean_gain;
  if (regressed.multiplies && tracer.has_causes() && !training.scale.is_sub_daily())
    mean_gain.emplace(memory);
  const int end = regressed.first_coming;
  for (int t = basis.range.begin, written = t; t < end; ++t) {
    for (const bool has_run_out = written == t;
         has_run_out && written < std::min(t + EffectTracer::rows_at_once, end); ++written) {
      walk.move_to(written);
      tracer.write(walk, false);
    }
    regressed.changes[t] = tracer.read(t);
    if (!regressed.holiday_factor.empty()) regressed.holiday_factor[t] = tracer.holiday_level();
    const int age = training.range.end - t;
    if (age > 0 && age <= 2 * memory) tracer.see_recent();
    if (!mean_gain || age <= 0 || t < training.range.begin) continue;
    const double ordinary =
        effects.without_regressed(t, training.input->values[t]) / regressed.unit;
    if (std::isfinite(ordinary)) mean_gain->see(std::max(ordinary, 0.0), tracer.rise());
  }
  if (mean_gain) mean_gain->fit();
  return mean_gain;
}

void trace_coming(const SeriesRegression& series, BasisWalk& walk, EffectTracer& tracer,
                  const std::optional<MeanGain>& mean_gain, std::span<const double> of_far_values,
                  RegressedEffects& regressed) {
  const Basis& basis = series.basis;
  const int steps = static_cast<int>(regressed.coming.size());
  const std::size_t parts =
      regressed.part_sizes.empty() ? 0 : first_factor_part + basis.factors.size();
  const std::vector<double> of_past_factors = tracer.past_factor_variances(steps);
  for (int step = 0; step < steps; ++step) {
    const int t = regressed.first_coming + step;
    walk.move_to(t, basis.design.has_holidays);
    RegressedEffects::Coming& coming = regressed.coming[step];
    const int closed_by = series.closures.closed_by(t);
    if (closed_by >= 0) coming.closed_by = static_cast<std::int8_t>(part_of(closed_by));
    // Whichever origin reads this step, its doubt must not depend on the next one's factors.
    coming.change_if_last = tracer.read(walk, true);
    if (mean_gain) coming.mean_gain = mean_gain->at(tracer.rise());
    if (!regressed.holiday_factor.empty()) regressed.holiday_factor[t] = tracer.holiday_level();
    if (parts > 0) tracer.write_part_sizes(&regressed.part_sizes[(2 * step + 1) * parts]);
    const double variance =
        (of_past_factors.empty() ? 0 : of_past_factors[step]) +
        (of_far_values.empty() ? 0 : of_far_values[t - basis.training.range.end]);
    tracer.find_doubt(walk.holidays(), variance, coming.change_if_last, coming);
    regressed.changes[t] =
        basis.factors.empty() ? coming.change_if_last : tracer.read(walk, step + 1 == steps);
    if (parts > 0) tracer.write_part_sizes(&regressed.part_sizes[2 * parts * step]);
  }
}

}  // namespace

void trace_effects(SeriesRegression& series, SeriesEffects& found, int first_origin,
                   bool wants_parts, Effects& effects) {
  remove_unsupported(series, found);
  const Basis& basis = series.basis;
  const PositionRange range = basis.range;
  for (std::size_t f = 0; f < basis.factors.size(); ++f) {
    const auto far = basis.factors[f].far_values();
    effects.factors.push_back({basis.design.factors[f].fill,
                               found.is_supported[first_factor_term + f],
                               far.empty() ? -1 : far.front().position});
  }
  const std::vector<double> of_far_values = extrapolate_factors(series.basis, found.posterior);
  EffectTracer tracer(series, found);
  if (tracer.is_flat() && !series.closures.any()) return;

  RegressedEffects& regressed = effects.regressed;
  regressed.multiplies = series.response.multiplies();
  regressed.keeps_zeros = series.closures.has_idle_times();
  regressed.unit = series.response.unit();
  regressed.changes.assign(range.end, regressed.multiplies ? 1 : 0);
  const bool has_holiday_factor = basis.design.has_holidays && basis.design.scale.is_sub_daily();
  regressed.holiday_factor.resize(has_holiday_factor ? range.end : 0);
  regressed.first_coming = first_origin;
  regressed.coming.resize(range.end - first_origin);
  const std::size_t parts = wants_parts ? first_factor_part + basis.factors.size() : 0;
  regressed.part_sizes.resize(2 * parts * regressed.coming.size());
  mark_closures(series, effects);
  BasisWalk walk(basis, range.begin);
  const std::optional<MeanGain> mean_gain = trace_past(basis, walk, tracer, effects);
  trace_coming(series, walk, tracer, mean_gain, of_far_values, regressed);
}

bool keeps_holidays(const SeriesRegression& series, const SeriesEffects& found) {
  const Design& design = series.basis.design;
  if (!design.has_holidays) return false;
  const double largest =
      found.posterior.effects.segment(design.first_of(holidays_term), design.size_of(holidays_term))
          .cwiseAbs()
          .maxCoeff();
  return series.closures.closes_on_holidays() ||
         largest > clear_holiday *
                       std::sqrt(series.evidence.noise_variance *
                                 (design.scale.is_sub_daily() ? series.evidence.independence : 1));
}

}  // namespace emmsp::forecasting
