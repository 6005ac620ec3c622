// The options that shape a result. One table gives the flags, the keys of config files and of a
// batch's manifest, and Python's keywords.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "commands/options/values.hpp"
#include "commands/settings.hpp"

namespace emmsp::commands {

/// Every command on series takes the first three groups, and some take others.
enum class OptionGroup {
  model,
  input,
  plan,
  forecast,
  origins,
  backtest,
  tune,
  matches,
  page,
  batch
};

/// How many words an option takes. Those of a `list` may also be joined by commas.
enum class Arity { one, repeated, list, none };

/// An option's value in a batch's manifest.
using RecordedValue =
    std::variant<std::monostate, bool, int, double, std::string, std::vector<double>, OptionWords>;

struct OptionSpec {
  std::string_view name;  ///< The flag without its dashes, which is also the key.
  OptionGroup group = OptionGroup::model;
  Arity arity = Arity::one;
  std::string_view placeholder{};           ///< Stands for the value in --help.
  std::vector<std::string_view> choices{};  ///< If not empty, the only words that it takes.
  std::string_view help{};
  std::string_view keyword{};  ///< Python's, where that is not the name with _ for -.
  char letter = 0;             ///< A short flag.
  std::function<void(const GivenOption&, Settings&)> set{};
  /// A batch resumes only if its options are recorded as before. Without this function an option
  /// is recorded as it was typed, so none is ever left out. With it, equal values that are spelled
  /// differently are recorded alike. Stored batches depend on it, so its results must not change.
  std::function<RecordedValue(const Settings&)> record{};
};

/// In the order of --help.
const std::vector<OptionSpec>& option_table();

/// Null if there is none of that name.
const OptionSpec* find_option(std::string_view name);

/// Throws a usage error for a bad value, naming the option by Options::name_option.
void set_option(const OptionSpec& option, const OptionWords& words, Settings& settings);

/// Refuses options that are bad together, before any file is read.
void validate(const Settings& settings);

/// The options as a manifest records them. Those that were not given are left out, so that a later
/// release with more options can still resume this one's batches.
std::vector<std::pair<std::string_view, RecordedValue>> recorded_options(const Settings& settings);

}  // namespace emmsp::commands
