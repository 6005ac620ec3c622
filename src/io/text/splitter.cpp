#include "io/text/splitter.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>

#include "core/words.hpp"
#include "io/base/limits.hpp"
#include "io/base/message.hpp"
#include "io/text/number.hpp"
#include "io/text/quoted_rows.hpp"

namespace emmsp::io {
namespace {

bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// A quick test that there is nothing to trim.
inline bool is_tight(std::string_view cell) {
  const auto is_plain = [](char c) { return c > ' ' && is_ascii(c); };
  return !cell.empty() && is_plain(cell.front()) && is_plain(cell.back());
}

inline std::string_view trimmed(const char* begin, const char* end) {
  const std::string_view cell(begin, end - begin);
  return is_tight(cell) ? cell : trim(cell);
}

std::string without_doubled_quotes(std::string_view cell) {
  std::string text;
  for (std::size_t i = 0; i < cell.size(); i += text.back() == '"' ? 2 : 1) text += cell[i];
  return text;
}

}  // namespace

Splitter::Splitter(const Dialect& dialect, const TextChunk& chunk, std::size_t first_line)
    : dialect_(dialect),
      chunk_(chunk),
      begin_(chunk.text.data()),
      end_(begin_ + chunk.text.size()),
      first_line_(first_line) {
  // A zero counts as a cell's end so that the text's terminating zero stops the search, which then
  // needs no bounds check.
  for (const char c : {'\0', '\n', '\r', dialect.separator})
    ends_cell_[static_cast<unsigned char>(c)] = true;
  ends_cell_['\t'] |= dialect.separator == ' ';
}

bool Splitter::next() {
  const char* at = begin_ + next_.offset;
  if (at == end_) {
    check_ending();
    return false;
  }
  inner_lines_ = 0;
  std::size_t count = 0;
  bool may_have_dash = false;  // Only a cell that was trimmed can be a padded dash.
  at = skip_blanks(at);
  for (bool has_more = at != end_ && !is_line_end(*at); has_more;) {
    if (count == cells_.size()) add_room_for_cells(at);
    std::string_view& cell = cells_[count++];
    if (*at == '"') {
      at = split_quoted(at, cell);
      may_have_dash |= cell.size() == 1;
    } else {
      const char* const start = at;
      at = find_cell_end(at);
      cell = {start, at};
      if (!is_tight(cell)) {
        cell = trim(cell);
        may_have_dash |= cell.size() == 1;
      }
    }
    has_more = at != end_ && !is_line_end(*at);
    if (has_more) at = skip_blanks(at + 1);
  }
  count_ = count;
  if (may_have_dash) keep_padded_dashes();
  if (inner_lines_ > 0) check_quoted_lines(at);
  finish_record(at);
  return true;
}

inline const char* Splitter::skip_blanks(const char* at) const {
  while (*at == ' ' || (*at == '\t' && dialect_.separator != '\t')) ++at;
  return at;
}

inline const char* Splitter::find_cell_end(const char* at) const {
  // Eight bytes at a time, up to a separator or a control character. Subtracting sets the top bit
  // of the first byte that is too small, and of none before it.
  constexpr std::uint64_t ones = 0x0101010101010101;
  for (; std::endian::native == std::endian::little && end_ - at >= 8; at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    const std::uint64_t separators = word ^ (ones * dialect_.separator);
    const std::uint64_t found =
        ((separators - ones) | (word - ones * ('\r' + 1))) & ~word & (ones << 7);
    if (found == 0) continue;
    at += std::countr_zero(found) / 8;
    break;
  }
  while (true) {
    while (!ends_cell_[static_cast<unsigned char>(*at)]) ++at;
    if (*at != '\0' || at == end_) return at;
    ++at;
  }
}

void Splitter::add_room_for_cells(const char* at) {
  if (is_too_long(at)) refuse_length(false);
  if (cells_.size() == limits::columns) {
    refuse(
        dialect_.file(), next_line(),
        Message("more than the limit of {} columns; put each series in a column, or split the file",
                limits::columns));
  }
  cells_.resize(std::min(2 * cells_.size() + 8, limits::columns));
}

const char* Splitter::split_quoted(const char* quote, std::string_view& cell) {
  const char* close = quote + 1;
  bool doubled = false;
  for (; close < end_ && (*close != '"' || close[1] == '"'); ++close) {
    if (*close == '"') doubled = true, ++close;
    if (*close == '\n' || (*close == '\r' && close[1] != '\n')) ++inner_lines_;
  }
  if (is_too_long(close)) refuse_length(!is_too_long(quote));
  if (close == end_) {
    check_ending();
    refuse(dialect_.file(), next_line(), "a quote opens here and never closes; close or remove it");
  }
  const char* const after = find_cell_end(close + 1);
  if (after == close + 1 || trimmed(close + 1, after).empty()) {
    cell = trimmed(quote + 1, close);
    if (doubled) cell = unescaped_.emplace_front(without_doubled_quotes(cell));
  } else {
    cell = trimmed(quote, after);  // The quotes were part of the text.
  }
  return after;
}

/// The spaces before a cell and after it.
std::pair<std::size_t, std::size_t> Splitter::padding_of(std::string_view cell) const {
  const std::less<> precedes;
  if (precedes(cell.data(), begin_) || precedes(end_, cell.data())) return {};  // It was unescaped.
  const char *first = cell.data(), *end = first + cell.size();
  while (first > begin_ && first[-1] == ' ') --first;
  while (*end == ' ') ++end;
  return {cell.data() - first, end - cell.data() - cell.size()};
}

/// Padding marks a dash as a zero only if it comes from the cell's format. In a table that was
/// aligned, or has spaces around its separators, all cells have some.
void Splitter::keep_padded_dashes() {
  if (dialect_.separator == ' ') return;
  const std::span cells(cells_.data(), count_);
  const auto may_be_zero = [&](std::string_view cell) {
    return cell == "-" && padding_of(cell).second > 0;
  };
  if (std::ranges::none_of(cells, may_be_zero)) return;
  const bool has_tight_cell = std::ranges::any_of(cells, [&](std::string_view cell) {
    return !cell.empty() && padding_of(cell) == std::pair<std::size_t, std::size_t>{};
  });
  const bool has_only_numbers =
      !has_tight_cell && std::ranges::all_of(cells, [](std::string_view cell) {
        return cell == "-" || parse_any_number(cell);
      });
  for (std::string_view& cell : cells) {
    if (cell != "-") continue;
    const auto [before, after] = padding_of(cell);
    // Excel's usual format leaves room for two decimals and a bracket.
    const bool is_excels = before <= 1 && after == 3, is_padded = before > 0 && after > 0;
    if (has_tight_cell || count_ == 1 ? is_excels || is_padded : is_excels && has_only_numbers)
      cell = padded_dash;
  }
}

void Splitter::check_quoted_lines(const char* end) const {
  if (!holds_rows({begin_ + next_.offset, end}, dialect_.separator)) return;
  refuse(dialect_.file(), next_line(),
         Message("a quote opens here and closes on line {}, and the lines up to there look like "
                 "rows of the table; remove both quotes, or write a quote that is meant as text "
                 "as \"\"\"\"",
                 next_line() + inner_lines_));
}

inline void Splitter::finish_record(const char* at) {
  if (is_too_long(at)) refuse_length(false);
  if (at == end_) {
    check_ending();
  } else if (*at++ == '\r') {
    // Python on Windows often ends lines in CR CR LF.
    at += *at == '\n' ? 1 : *at == '\r' && at[1] == '\n' ? 2 : 0;
  }
  line_ = next_line();
  next_ = {static_cast<std::size_t>(at - begin_), next_.line + 1 + inner_lines_};
}

inline bool Splitter::is_too_long(const char* at) const {
  return at - begin_ - next_.offset > limits::line_bytes;
}

void Splitter::refuse_length(bool in_quotes) const {
  refuse(dialect_.file(), next_line(),
         Message("{} is longer than the limit of {} MiB; {}",
                 in_quotes ? "the text in quotes" : "the line", limits::line_bytes >> 20,
                 in_quotes ? "close the quote" : "save the table with a line for each row"));
}

/// Throws if the chunk ends only because no more could be read.
void Splitter::check_ending() const {
  if (chunk_.failure) std::rethrow_exception(chunk_.failure);
  if (chunk_.encoding_problem.empty()) return;
  refuse(dialect_.file(), next_line() + std::count(begin_ + next_.offset, end_, '\n'),
         chunk_.encoding_problem);
}

}  // namespace emmsp::io
