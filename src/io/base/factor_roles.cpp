#include "io/base/factor_roles.hpp"

#include <algorithm>
#include <array>

#include "core/message.hpp"
#include "core/wording.hpp"
#include "core/words.hpp"

namespace emmsp::io {

std::vector<std::pair<std::string, Factor::Fill>> parse_fills(
    const std::vector<std::string>& words) {
  using Fill = Factor::Fill;
  constexpr std::array<std::pair<std::string_view, Fill>, 3> endings{
      {{":zero", Fill::zero}, {":last", Fill::last}, {":linear", Fill::linear}}};
  std::vector<std::pair<std::string, Fill>> fills;
  for (const std::string_view word : words) {
    // A column's name may hold a comma, so an item ends only at one that follows a fill.
    std::size_t start = 0;
    for (std::size_t end = 0; end <= word.size(); ++end) {
      if (end < word.size() && word[end] != ',') continue;
      for (const auto& [ending, fill] : endings) {
        std::string_view item = trim(word.substr(start, end - start));
        if (!take_suffix(item, ending) || item.empty()) continue;
        fills.emplace_back(item, fill);
        start = end + 1;
        break;
      }
    }
    if (start > word.size()) continue;
    throw MessageError(Error::Kind::usage,
                       Message("{--exog-fill} takes a column with :zero, :last or :linear, as in "
                               "price:last, not {}",
                               cite(word.substr(start))));
  }
  return fills;
}

std::vector<FactorRole> factor_roles(const ReadOptions& options, std::size_t factors,
                                     const FindFactors& find) {
  std::vector<FactorRole> roles(factors);
  const auto named = [&](std::string_view flag, const std::string& word) {
    std::vector<int> found = find(flag, word);
    if (std::ranges::count(found, -1) == 0) return found;
    throw MessageError(
        Error::Kind::usage,
        Message("{} names a column that is not a factor, in {}; name it in {--exog} too",
                Message::option(flag), cite(word)));
  };
  for (const std::string& word : options.past_exog) {
    for (const int factor : named("past-exog", word)) roles[factor].is_past = true;
  }
  for (const std::string& word : options.categorical) {
    for (const int factor : named("categorical", word)) roles[factor].is_categorical = true;
  }
  for (const auto& [word, fill] : parse_fills(options.exog_fill)) {
    for (const int factor : named("exog-fill", word)) roles[factor].fill = fill;
  }
  return roles;
}

}  // namespace emmsp::io
