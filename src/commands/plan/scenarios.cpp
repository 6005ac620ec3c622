#include "commands/plan/scenarios.hpp"

#include <algorithm>
#include <cmath>

#include "commands/future_factors.hpp"
#include "commands/series_view.hpp"
#include "core/setting.hpp"
#include "core/words.hpp"
#include "emmsp/emmsp.hpp"
#include "io/base/message.hpp"
#include "io/detect/columns.hpp"

namespace emmsp::commands {
namespace {

[[noreturn]] void refuse_use(const io::Data& data, const Message& problem) {
  throw MessageError(Error::Kind::usage, problem.in_file(data.name));
}

/// A flag's cells may be TRUE and FALSE, so a change may be too.
double number_of(const io::Data& data, const ScenarioChange& change) {
  const std::string word = lowercase(change.value);
  if (word == "true" || word == "false") return word == "true" ? 1 : 0;
  const double number = number_from<double>(word).value_or(NAN);
  if (std::isfinite(number)) return number;
  refuse_use(data, Message("column {} holds numbers, so {--scenario} cannot set it to {}",
                           cite(change.column), cite(change.value)));
}

/// A word that the input never has is more likely a slip than a plan.
double word_of(const io::Data& data, const ScenarioChange& change, OwnedFactor& factor) {
  if (change.operation != '=') {
    refuse_use(data, Message("column {} holds words, so {--scenario} can only set it, as in {}",
                             cite(change.column), cite(change.column + "=WORD")));
  }
  const std::vector<std::string> words(factor.words().begin(), factor.words().end());
  const int found = io::find_name(words, change.value);
  if (found >= 0) return found;
  refuse_use(data, Message("column {} never has the word {} of {--scenario}; its words are {}",
                           cite(change.column), cite(change.value), io::list_of(words)));
}

void apply_change(const io::Data& data, const ScenarioChange& change,
                  const std::vector<double>& before, std::size_t origin, OwnedFactor& factor) {
  const std::size_t end = before.size();
  const double value = factor.has_words() ? word_of(data, change, factor) : number_of(data, change);
  factor.values.resize(std::max(factor.values.size(), end), NAN);
  for (std::size_t t = origin; t < end; ++t) {
    factor.values[t] = change.operation == '='   ? value
                       : change.operation == '*' ? before[t] * value
                       : change.operation == '+' ? before[t] + value
                                                 : before[t] - value;
  }
}

/// The factors that a scenario's file has columns for.
std::vector<std::size_t> factors_in(const io::Data& data, const io::Future& file,
                                    const ComingRows& rows) {
  std::vector<std::size_t> factors;
  for (std::size_t f = 0; f < data.factors.size(); ++f) {
    if (rows.column_of(f) >= 0 && !data.factor_roles[f].is_past) factors.push_back(f);
  }
  if (!factors.empty()) return factors;
  io::refuse(file.name, 0,
             Message("none of its columns is a factor that is known ahead; the factors are {}",
                     data.factors.empty() ? "none" : io::list_of(data.factor_names)));
}

}  // namespace

std::size_t coming_factor(const io::Data& data, const std::string& name, std::string_view option) {
  const int f = io::find_name(data.factor_names, name);
  if (f >= 0 && !data.factor_roles[f].is_past) return f;
  refuse_use(data,
             Message("{} names {}, which is no factor with coming values; name it in {--exog}",
                     Message::option(option), cite(name)));
}

std::vector<std::string> case_names(const Settings& settings) {
  std::vector<std::string> names{"base"};
  for (const Scenario& scenario : settings.plan.scenarios) names.push_back(scenario.name);
  return names;
}

void require_scenario_rows(const Dataset& dataset, const Settings& settings) {
  const auto is_in_vain = [&](const io::Future& file) {
    bool has_series = false;
    for (std::size_t i = 0; i < dataset.size(); ++i) {
      const Series& series = dataset.series()[i];
      if (series.values.empty()) continue;
      if (ComingRows(dataset.file(), i, file, coming_points_of(series, settings.options), true)
              .has_any())
        return false;
      has_series = true;
    }
    return has_series;
  };
  for (const Scenario& scenario : settings.plan.scenarios) {
    for (const ScenarioChange& change : scenario.changes) {
      if (!change.file.rows || !is_in_vain(*change.file.rows)) continue;
      io::refuse(change.file.rows->name, 0,
                 "no row has the id of a series and a time in its horizon; correct those, or "
                 "lengthen {--horizon}");
    }
  }
}

ScenarioSeries::ScenarioSeries(const Slice& slice, const Settings& settings, std::size_t number)
    : series_(slice.series) {
  if (number == 0) return;
  changed_.assign(series_.begin(), series_.end());
  series_ = changed_;
  for (std::size_t i = 0; i < changed_.size(); ++i) {
    Series& series = changed_[i];
    if (series.values.empty()) continue;
    const auto [dataset, index] = slice.places[i];
    const io::Data& data = dataset->file();
    const int points = coming_points_of(series, settings.options);
    const std::size_t origin = series.values.size();
    const auto change_factor = [&](std::size_t f, const auto& how) {
      OwnedFactor& factor = factors_.emplace_back(series.factors[f]);
      how(factor);
      bridge_clock_changes(slice.source(i), points, factor.values);
      series.factors[f] = factor.view();
    };
    for (const ScenarioChange& change : settings.plan.scenarios[number - 1].changes) {
      if (!change.file.rows) {
        const std::size_t f = coming_factor(data, change.column, "scenario");
        change_factor(f, [&](OwnedFactor& factor) {
          apply_change(data, change, fill_factor(series, f, origin + points), origin, factor);
        });
        continue;
      }
      const ComingRows rows(data, index, *change.file.rows, points, true);
      for (const std::size_t f : factors_in(data, *change.file.rows, rows)) {
        if (!rows.has_any()) break;
        change_factor(f, [&](OwnedFactor& factor) {
          rows.write(f, settings.read.keeps_sentinels(), factor);
        });
      }
    }
  }
}

void add_outcome(const std::string& scenario, const Outcome& of_scenario, Outcome& outcome) {
  if (!outcome.error.empty()) return;
  const std::string where = "in the scenario " + cite(scenario) + ", ";
  if (!of_scenario.error.empty()) {
    outcome.error = where + of_scenario.error;
    outcome.error_topic = of_scenario.error_topic;
  }
  for (const Note& note : of_scenario.notes) {
    if (std::ranges::count(outcome.notes, note.text, &Note::text) != 0) continue;
    // Each scenario is a topic of its own, or a tally would name only the first.
    const Message message("{}{}", Message::subject(where), Message::worded(note.text, note.topic));
    outcome.notes.push_back({note.kind, message.text(), message.topic()});
  }
}

}  // namespace emmsp::commands
