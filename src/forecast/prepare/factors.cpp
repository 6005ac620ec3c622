#include "forecast/prepare/factors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/limits.hpp"
#include "forecast/effects/parameters.hpp"
#include "forecast/effects/training.hpp"
#include "forecast/series/factors.hpp"
#include "forecast/series/seasonality.hpp"

namespace emmsp::forecasting {
namespace {

/// A search compares numbers, over the horizon too.
bool suits_search(const FactorInput& factor) { return !factor.has_words() && !factor.is_past; }

FactorUse use_of(const Input& input, const ModelSettings& settings, std::size_t factor,
                 int first_origin, const Prepared& data) {
  if (!data.effects.factors.empty()) return data.effects.factors[factor];
  GapSurvey gaps;
  gaps.see(input, factor, {data.offset, first_origin});
  return {gaps.fill(), settings.model() == Model::classic && suits_search(input.factor(factor))};
}

/// Holds the later values within a margin of the first `known` ones' range. Only the regression
/// goes further.
void hold_within_range(std::span<double> values, int known) {
  const auto [least, most] = std::ranges::minmax(values.first(known));
  const double margin = range_margin * most - range_margin * least;
  for (double& value : values) value = std::clamp(value, least - margin, most + margin);
}

}  // namespace

void prepare_factors(const Input& input, const ModelSettings& settings, int first_origin,
                     int future, Prepared& data) {
  if (const std::vector<float>& holidays = data.effects.regressed.holiday_factor;
      !holidays.empty()) {
    const auto first = holidays.begin() + data.offset;
    data.factors.emplace_back(first, first + data.size() + future);
  }
  if (input.factor_count() == 0) return;
  // On fine data, the regression and the analog members together beat either alone.
  const bool is_fine =
      TimeScale(input).is_sub_daily() || seasonality_of(input, settings, limits::points).is_fine();
  if (settings.model() != Model::classic && !(is_ensemble(settings.model()) && is_fine)) return;
  for (std::size_t f = 0; f < input.factor_count(); ++f) {
    const FactorUse use = use_of(input, settings, f, first_origin, data);
    if (!use.has_effect || !suits_search(input.factor(f))) continue;
    std::vector<double> values =
        filled_factor(input.factor(f), use.fill, {data.offset, data.offset + data.size() + future},
                      std::numeric_limits<int>::max());
    const auto first = std::ranges::find_if(values, [](double one) { return !std::isnan(one); });
    if (first == values.end()) continue;
    // Before its first value a factor is constant, and a constant plays no part in a fit.
    std::fill(values.begin(), first, *first);
    if (is_ensemble(settings.model()))
      hold_within_range(values, std::max(data.effects.training_end - data.offset, 1));
    const double scale = safe_scale(values);
    for (double& value : values) value *= scale;
    data.factors.push_back(std::move(values));
  }
}

void note_factors(const Input& input, const ModelSettings& settings, int first_origin, int future,
                  const Prepared& data, const Notes& notes) {
  if (input.factor_count() > 0 && !uses_kernels(settings.model()))
    return notes.add(Note::Kind::factors, "the naive models use no factors");
  for (std::size_t f = 0; f < input.factor_count(); ++f) {
    const FactorInput factor = input.factor(f);
    const Message name = Message::subject(std::string(factor.name));
    const FactorUse use = use_of(input, settings, f, first_origin, data);
    if (!use.has_effect) {
      notes.add(
          Note::Kind::factors,
          is_ensemble(settings.model())
              ? Message("the history shows no effect of the factor '{}', so it is ignored", name)
              : Message("classic ignores '{}': it uses only numeric factors with coming values",
                        name));
      continue;
    }
    note_filled_gaps(input, f, use.fill, {data.offset, data.offset + data.size() + future}, notes);
    if (future == 0 || use.first_far < 0) continue;
    notes.add(Note::Kind::factors,
              Message("the factor '{}' lies far outside its history at {}, so its effect there "
                      "is uncertain, and may be understated",
                      name, notes.name(use.first_far)));
  }
}

}  // namespace emmsp::forecasting
