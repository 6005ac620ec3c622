#include "grid/vocabulary.hpp"

#include <fmt/core.h>

#include "emmsp/error.hpp"

namespace emmsp::grid {

std::string as_argument(std::string_view name, std::string_view value) {
  return value.empty() ? std::string(name) : fmt::format("{}=\"{}\"", name, value);
}

std::string Vocabulary::records_advice() const {
  return fmt::format("if they are records such as sales, add {} or {}", option("agg", "sum"),
                     option("agg", "count"));
}

std::string Vocabulary::row(std::size_t number) const {
  return fmt::format("{} {}", row_noun, number);
}

void Vocabulary::refuse(std::size_t row_number, std::string_view text) const {
  std::string message = source.empty() ? "" : source + ": ";
  if (row_number != 0) message += row(row_number) + ": ";
  throw Error(Error::Kind::data, message.append(text));
}

}  // namespace emmsp::grid
