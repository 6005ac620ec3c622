#include "io/detect/word_survey.hpp"

#include <algorithm>
#include <cmath>

#include "core/wording.hpp"
#include "core/words.hpp"
#include "io/base/limits.hpp"
#include "io/detect/units.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {
namespace {

bool is_none(std::string_view cell) { return cell.size() == 4 && lowercase(cell) == "none"; }

}  // namespace

std::optional<std::string_view> word_in(std::string_view cell, const ReadSettings& settings) {
  cell = trim(cell);
  if (is_none(cell)) return cell;
  if (settings.means_missing(cell)) return std::nullopt;
  // pandas writes whole numbers like this once their column has a gap.
  std::string_view whole = cell;
  if (take_suffix(whole, ".0") && has_digit(whole) &&
      whole.find_first_not_of("-0123456789") == std::string_view::npos)
    return whole;
  return cell;
}

std::optional<double> read_word(std::string_view cell, std::span<const std::string> words,
                                const ReadSettings& settings) {
  const std::optional<std::string_view> word = word_in(cell, settings);
  if (!word) return NAN;
  const auto found = std::lower_bound(words.begin(), words.end(), *word);
  if (found == words.end() || *found != *word) return std::nullopt;
  return static_cast<double>(found - words.begin());
}

void WordSurvey::add(std::string_view cell, std::size_t rows) {
  const std::optional<std::string_view> word = word_in(cell, settings_);
  if (!word) return;
  if (const auto found = words_.find(*word); found != words_.end()) {
    (this->*found->second).cells += rows;
    return;
  }
  const bool is_plain = parse_any_number(*word).has_value();
  const auto count = is_plain || read_truth(*word) || split_quantity(*word) ? &WordSurvey::numbers_
                     : is_none(*word)                                       ? &WordSurvey::nones_
                                                                            : &WordSurvey::texts_;
  has_text_ = has_text_ || !is_plain;
  (this->*count).cells += rows;
  ++(this->*count).kinds;
  if (!is_full()) words_.emplace(*word, count);
}

bool WordSurvey::is_new(std::string_view cell) const {
  const std::optional<std::string_view> word = word_in(cell, settings_);
  return word && !words_.contains(*word);
}

bool WordSurvey::holds_words() const {
  if (texts_.kinds == 0) return nones_.kinds > 0 && numbers_.kinds == 0;
  return numbers_.kinds <= 1 ||
         (texts_.kinds > numbers_.kinds && texts_.cells + nones_.cells > numbers_.cells);
}

bool WordSurvey::is_full() const { return words_.size() > limits::words; }

std::vector<std::string> WordSurvey::words() const {
  std::vector<std::string> list;
  list.reserve(words_.size());
  for (const auto& entry : words_) list.push_back(entry.first);
  return list;
}

Message WordSurvey::too_many(const std::string& column) {
  return Message(
      "column {} has more different words or codes than the limit of {}; group "
      "them into fewer, or leave the column out of {--exog}",
      column, limits::words);
}

Message WordSurvey::note(const std::string& column) const {
  if (numbers_.cells <= texts_.cells + nones_.cells) return {};
  const auto first = [&](Count WordSurvey::*count) {
    return cite(std::ranges::find_if(words_, [&](const auto& entry) {
                  return entry.second == count;
                })->first);
  };
  return Message("column {} is read as words, since it has {} and no number but {}",
                 Message::subject(column), first(&WordSurvey::texts_),
                 first(&WordSurvey::numbers_));
}

}  // namespace emmsp::io
