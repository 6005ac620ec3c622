#include "io/text/records.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/words.hpp"
#include "io/limits.hpp"
#include "io/message.hpp"

namespace emmsp::io {
namespace {

bool is_line_end(char c) { return c == '\n' || c == '\r'; }

std::string_view trimmed(const char* begin, const char* end) {
  const std::string_view cell(begin, end - begin);
  const auto is_plain = [](char c) { return c > ' ' && is_ascii(c); };
  return !cell.empty() && is_plain(cell.front()) && is_plain(cell.back()) ? cell : trim(cell);
}

}  // namespace

Records::Records(const Dialect& dialect, std::size_t first_line)
    : dialect_(dialect), text_(*dialect.source, dialect.encoding), first_line_(first_line) {
  // A zero counts as a cell's end so that the buffer's terminating zero stops the search, which
  // then needs no bounds check.
  for (const char c : {'\0', '\n', '\r', dialect.separator})
    ends_cell_[static_cast<unsigned char>(c)] = true;
  ends_cell_['\t'] |= dialect.separator == ' ';
}

bool Records::next() {
  do {
    while (!split()) {
      if (at_end_ && start_ == buffer_.size()) return false;
      refill();
    }
  } while (line_ < first_line_);
  return true;
}

/// Splits the next record, or gives false if the buffer ends before the record does.
bool Records::split() {
  cells_.clear();
  doubled_.clear();
  inner_lines_ = 0;
  in_quotes_ = false;
  if (start_ == buffer_.size()) return false;
  const char* const end = buffer_.data() + buffer_.size();
  const char* at = skip_blanks(buffer_.data() + start_);
  if (at == end || is_line_end(*at)) return finish_record(at);
  while (true) {
    at = *at == '"' ? split_quoted(at) : split_plain(at);
    if (at == nullptr) return false;
    if (at == end || is_line_end(*at)) return finish_record(at);
    if (cells_.size() == limits::columns) {
      refuse(
          dialect_.file(), next_line_,
          fmt::format(
              "more than the limit of {} columns; put each series in a column, or split the file",
              limits::columns));
    }
    at = skip_blanks(at + 1);
  }
}

const char* Records::skip_blanks(const char* at) const {
  while (*at == ' ' || (*at == '\t' && dialect_.separator != '\t')) ++at;
  return at;
}

const char* Records::find_cell_end(const char* at) const {
  while (true) {
    while (!ends_cell_[static_cast<unsigned char>(*at)]) ++at;
    if (*at != '\0' || at == buffer_.data() + buffer_.size()) return at;
    ++at;
  }
}

const char* Records::split_plain(const char* at) {
  const char* const end = find_cell_end(at);
  cells_.push_back(trimmed(at, end));
  return end;
}

const char* Records::split_quoted(const char* quote) {
  const char* const end = buffer_.data() + buffer_.size();
  const char* close = quote + 1;
  bool doubled = false;
  for (; close < end && (*close != '"' || close[1] == '"'); ++close) {
    if (*close == '"') doubled = true, ++close;
    if (*close == '\n' || (*close == '\r' && close[1] != '\n')) ++inner_lines_;
  }
  in_quotes_ = close >= end;
  if (in_quotes_) return nullptr;
  const char* const after = find_cell_end(close + 1);
  if (trimmed(close + 1, after).empty()) {
    if (doubled) doubled_.push_back(cells_.size());
    cells_.push_back(trimmed(quote + 1, close));
  } else {
    cells_.push_back(trimmed(quote, after));  // The quotes were part of the text.
  }
  return after;
}

bool Records::finish_record(const char* at) {
  std::string_view rest(at, buffer_.data() + buffer_.size() - at);
  if (rest.size() < 3 && !at_end_) return false;
  // Python on Windows often ends lines in CR CR LF.
  if (!take_prefix(rest, "\n") && !take_prefix(rest, "\r\n") && !take_prefix(rest, "\r\r\n"))
    take_prefix(rest, "\r");
  check_length(at - buffer_.data() - start_);
  start_ = buffer_.size() - rest.size();
  line_ = next_line_;
  next_line_ += 1 + inner_lines_;
  undouble_quotes();
  return true;
}

void Records::undouble_quotes() {
  for (const std::size_t index : doubled_) {
    const std::string_view cell = cells_[index];
    char* const begin = buffer_.data() + (cell.data() - buffer_.data());
    char* out = begin;
    for (std::size_t i = 0; i < cell.size(); i += out[-1] == '"' ? 2 : 1) *out++ = cell[i];
    cells_[index] = {begin, static_cast<std::size_t>(out - begin)};
  }
}

void Records::check_length(std::size_t bytes) const {
  if (bytes <= limits::line_bytes) return;
  refuse(dialect_.file(), next_line_,
         fmt::format("{} is longer than the limit of {} MiB; {}",
                     in_quotes_ ? "the text in quotes" : "the line", limits::line_bytes >> 20,
                     in_quotes_ ? "close the quote" : "save the table with a line for each row"));
}

void Records::refill() {
  if (at_end_)
    refuse(dialect_.file(), next_line_, "a quote opens here and never closes; close or remove it");
  buffer_.erase(0, start_);
  start_ = 0;
  check_length(buffer_.size() - std::min<std::size_t>(buffer_.size(), 2));
  const std::size_t before = buffer_.size();
  // A record that does not fit is split again from its start. Doubling the buffer each time keeps
  // the total cost linear.
  while (buffer_.size() <= std::min(2 * before, limits::line_bytes + 2) && text_.read(buffer_)) {
  }
  if (buffer_.size() > before) return;
  if (text_.is_broken()) {
    const std::size_t line = next_line_ + std::count(buffer_.begin(), buffer_.end(), '\n');
    refuse(dialect_.file(), line,
           fmt::format("this is not valid {}; add {}", text_.encoding(),
                       encoding_advice(*dialect_.source, text_.pieces_read())));
  }
  at_end_ = true;
}

}  // namespace emmsp::io
