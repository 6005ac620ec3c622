#include "python/keywords.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/options/table.hpp"
#include "core/setting.hpp"

namespace emmsp::python {

std::string as_argument(std::string_view flag, std::string_view value) {
  const commands::OptionSpec* const option = commands::find_option(flag);
  std::string name(option == nullptr || option->keyword.empty() ? flag : option->keyword);
  std::ranges::replace(name, '-', '_');
  if (value.empty()) return name;
  if (value == "none" && name.ends_with("_col")) return name + "=None";
  const bool is_number = number_from<double>(value).has_value();
  return is_number ? fmt::format("{}={}", name, value) : fmt::format("{}=\"{}\"", name, value);
}

}  // namespace emmsp::python
