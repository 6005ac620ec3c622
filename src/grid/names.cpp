#include "grid/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <unordered_map>

namespace emmsp::grid {
namespace {

bool has_slash(const std::string& part) { return part.find('/') != std::string::npos; }

std::string join_parts(const Ids& ids, std::span<const NumberColumn> values, std::size_t position,
                       bool with_brackets) {
  std::string name;
  std::string_view separator;
  const auto add = [&](const std::string& part) {
    const bool bracketed = with_brackets && has_slash(part);
    name.append(separator).append(bracketed ? "(" : "").append(part).append(bracketed ? ")" : "");
    separator = "/";
  };
  for (const std::vector<std::string>& part : ids.parts) add(part[position / values.size()]);
  if (ids.parts.empty() || values.size() > 1) add(values[position % values.size()].name);
  return name;
}

/// Two names can come out equal only if they have several parts, and an id holds a slash.
bool may_collide(const Ids& ids, std::span<const NumberColumn> values) {
  return (ids.parts.size() > 1 || values.size() > 1) &&
         std::any_of(ids.parts.begin(), ids.parts.end(), [](const std::vector<std::string>& part) {
           return std::any_of(part.begin(), part.end(), has_slash);
         });
}

}  // namespace

std::vector<std::string> series_names(const Ids& ids, std::span<const NumberColumn> values) {
  std::vector<std::string> names(ids.size() * values.size());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = join_parts(ids, values, i, false);
  if (!may_collide(ids, values)) return names;

  std::unordered_map<std::string, std::size_t> uses;
  for (const std::string& name : names) ++uses[name];
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (uses[names[i]] == 1) continue;
    const std::string bracketed = join_parts(ids, values, i, true);
    // Another series may have brackets of its own, and keeps its name.
    names[i] = bracketed;
    for (int copy = 2; !uses.emplace(names[i], 1).second; ++copy)
      names[i] = fmt::format("{} ({})", bracketed, copy);
  }
  return names;
}

}  // namespace emmsp::grid
