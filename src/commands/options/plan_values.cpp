#include "commands/options/plan_values.hpp"

#include <algorithm>
#include <filesystem>

#include "calendar/names.hpp"
#include "commands/horizon.hpp"
#include "core/setting.hpp"
#include "core/words.hpp"

namespace emmsp::commands {
namespace {

bool is_finite_number(std::string_view text) {
  return std::isfinite(number_from<double>(trim(text)).value_or(NAN));
}

/// A column's name may hold a sign itself, so the change starts at the first that a number follows.
std::optional<ScenarioChange> change_from(std::string_view text) {
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    const bool is_arithmetic = std::string_view("*+-").find(text[at]) != std::string_view::npos;
    if (text[at] != '=' && !(is_arithmetic && is_finite_number(text.substr(at + 1)))) continue;
    return ScenarioChange{std::string(trim(text.substr(0, at))), text[at],
                          std::string(trim(text.substr(at + 1)))};
  }
  return std::nullopt;
}

/// Empty unless the text is a list of changes.
std::vector<ScenarioChange> changes_from(std::string_view text) {
  std::vector<ScenarioChange> changes;
  for (std::size_t from = 0; from <= text.size();) {
    const std::size_t to = std::min(text.find(',', from), text.size());
    const std::optional<ScenarioChange> change = change_from(text.substr(from, to - from));
    if (!change) return {};
    changes.push_back(*change);
    from = to + 1;
  }
  return changes;
}

}  // namespace

void set_scenarios(const GivenOption& given, Settings& settings) {
  constexpr std::string_view wanted =
      "a name with changes or a file, as in cut:price*0.8,promo=1 or plan:prices.csv";
  std::vector<Scenario>& scenarios = settings.plan.scenarios = {};
  for (const std::string& word : given.words) {
    const std::size_t colon = word.find(':');
    if (colon == 0 || colon == std::string::npos) given.refuse(wanted, word);
    const std::string name = word.substr(0, colon), rest = word.substr(colon + 1);
    if (name == "base") given.refuse("another name than that of the unchanged forecast", name);
    std::error_code ignored;
    const bool is_file =
        rest == "-" || settings.frames.contains(rest) || std::filesystem::exists(rest, ignored);
    std::vector<ScenarioChange> changes =
        is_file ? std::vector<ScenarioChange>() : changes_from(rest);
    if (changes.empty()) {
      // A mistyped path should be answered as a missing file.
      const bool may_be_path = rest.find_first_of("./") != std::string::npos &&
                               rest.find_first_of("=*") == std::string::npos;
      if (!is_file && !may_be_path) given.refuse(wanted, word);
      changes.push_back({.file = {rest}});
    }
    auto scenario = std::ranges::find(scenarios, name, &Scenario::name);
    if (scenario == scenarios.end()) scenario = scenarios.insert(scenario, {name});
    scenario->changes.insert(scenario->changes.end(), changes.begin(), changes.end());
  }
}

void set_year_start(const GivenOption& given, Settings& settings) {
  const int month = number_from<int>(given.word()).value_or(calendar::month_named(given.word()));
  if (month < 1 || month > 12) given.refuse("a month, such as April or 4", given.word());
  settings.plan.year_start = month;
}

Threshold threshold_from(const GivenOption& given) {
  const std::optional<double> number = number_from<double>(given.word());
  if (given.word().empty() || !std::isfinite(number.value_or(0)))
    given.refuse("a number or a file", given.word());
  return number ? Threshold{*number} : Threshold{.file = {given.word()}};
}

void validate_plan(const Settings& settings) {
  const PlanOptions& plan = settings.plan;
  if (!plan.until.empty() && settings.given.contains("horizon")) {
    throw MessageError(Error::Kind::usage,
                       "{--until} and {--horizon} both say how far to forecast; give only one");
  }
  validate_time("until", plan.until, settings);
  validate_time("since", plan.since, settings);
}

}  // namespace emmsp::commands
