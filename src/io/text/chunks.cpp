// A line end within quotes ends no record, so a cut must know whether it is in quotes. That follows
// from the runs of quotes alone. An even run changes nothing. An odd one closes an open cell, and
// otherwise opens one if a cell starts there. So after an odd run where no cell can start, no cell
// is open, whatever came before, and the search need go back no further.
#include "io/text/chunks.hpp"

#include <algorithm>
#include <string_view>

#include "emmsp/error.hpp"
#include "io/base/limits.hpp"

namespace emmsp::io {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// CR LF and CR CR LF are one line end, so a cut after a CR needs the next two bytes.
constexpr std::size_t look_ahead = 2;

class CutFinder {
 public:
  /// `text` starts with a record.
  CutFinder(std::string_view text, char separator) : text_(text), separator_(separator) {}

  /// The end of the last record within the first `size` bytes, or 0.
  [[nodiscard]] std::size_t last_cut(std::size_t size) const {
    size = last_line_end(0, size);
    if (text_.substr(0, size).find('"') == nowhere) return size;
    const std::size_t cut = last_cut_from(last_place_outside_quotes(size), size);
    return cut > 0 ? cut : last_cut_from(0, size);
  }

 private:
  [[nodiscard]] std::size_t last_line_end(std::size_t begin, std::size_t end) const {
    for (; end > begin; --end) {
      if (text_[end - 1] == '\n') return end;
      const std::string_view next = text_.substr(end);
      if (text_[end - 1] == '\r' && !next.starts_with('\n') && !next.starts_with("\r\n"))
        return end;
    }
    return 0;
  }

  [[nodiscard]] bool may_start_cell(std::size_t at) const {
    for (; at > 0; --at) {
      const char c = text_[at - 1];
      if (c == separator_ || c == '\n' || c == '\r' || (c == '\t' && separator_ == ' '))
        return true;
      if (c != ' ' && c != '\t') return false;
    }
    return true;
  }

  [[nodiscard]] std::size_t last_place_outside_quotes(std::size_t end) const {
    while (true) {
      const std::size_t last = text_.substr(0, end).rfind('"');
      if (last == nowhere) return 0;
      end = text_.find_last_not_of('"', last) + 1;
      if ((last + 1 - end) % 2 == 1 && !may_start_cell(end)) return last + 1;
    }
  }

  [[nodiscard]] std::size_t last_cut_from(std::size_t at, std::size_t size) const {
    const std::string_view text = text_.substr(0, size);
    std::size_t cut = 0;
    for (bool is_open = false; at < size;) {
      const std::size_t quote = std::min(text.find('"', at), size);
      if (!is_open) cut = std::max(cut, last_line_end(at, quote));
      at = std::min(text.find_first_not_of('"', quote), size);
      if ((at - quote) % 2 == 1) is_open = !is_open && may_start_cell(quote);
    }
    return cut;
  }

  std::string_view text_;
  char separator_;
};

}  // namespace

Chunks::Chunks(const Dialect& dialect, std::size_t bytes)
    : dialect_(dialect), bytes_(bytes), text_(*dialect.source, dialect.encoding) {}

bool Chunks::next(TextChunk& chunk) {
  if (has_ended_) return false;
  chunk.text = rest_;
  // Doubling keeps the cost of a long record linear.
  constexpr std::size_t most_bytes = limits::line_bytes + 4;
  for (std::size_t bytes = bytes_; read_up_to(bytes + look_ahead, chunk);
       bytes = std::min(2 * bytes, most_bytes)) {
    if (const std::size_t cut = CutFinder(chunk.text, dialect_.separator).last_cut(bytes)) {
      rest_.assign(chunk.text, cut);
      chunk.text.resize(cut);
      return true;
    }
    if (bytes == most_bytes) break;  // The Splitter refuses this record.
  }
  has_ended_ = true;
  chunk.failure = failure_;
  if (text_.is_broken()) {
    chunk.encoding_problem = Message(
        "this is not valid {}; save the file as UTF-8, or name its encoding, as in {--encoding "
        "cp1250}",
        text_.encoding());
  }
  return true;
}

/// False if the text ends first.
bool Chunks::read_up_to(std::size_t bytes, TextChunk& chunk) {
  try {
    while (chunk.text.size() < bytes && !failure_ && text_.read(chunk.text)) {
    }
  } catch (const Error&) {
    failure_ = std::current_exception();
  }
  return chunk.text.size() >= bytes;
}

}  // namespace emmsp::io
