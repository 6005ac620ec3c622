#include "io/formats/input.hpp"

#include <array>
#include <utility>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/dialect.hpp"
#include "io/formats/parquet_parts.hpp"
#include "io/formats/parquet_pass.hpp"
#include "io/formats/workbook.hpp"

namespace emmsp::io {

InputTable::InputTable(const std::string& path, const ReadSettings& settings, Use use) {
  if (path != "-" && !parquet_parts(path).empty()) {
    open_parquet(path, path, settings);
    return;
  }
  source_ = std::make_unique<ByteSource>(path);
  convert(path == "-" ? "/dev/stdin" : path, settings, use);
}

InputTable::InputTable(std::string name, std::string bytes, const ReadSettings& settings)
    : source_(std::make_unique<ByteSource>(std::move(name), std::move(bytes))) {
  convert("", settings, Use::main);
}

InputTable::~InputTable() = default;

void InputTable::convert(const std::string& path, const ReadSettings& settings, Use use) {
  std::array<char, 5> first{};
  const std::string_view start(first.data(), source_->read(0, first));
  if (start.starts_with("\xd0\xcf\x11\xe0")) refuse_compound_file(*source_);
  if (start.starts_with("PK\x03\x04")) {
    source_ = read_workbook(*source_, settings, use == Use::side);
    const std::string& sheet = source_->origin.sheet;
    if (source_->size() == 0) refuse(name(), 0, Message("sheet {} is empty", cite(sheet)));
    facts_ = {{"format", "workbook"}, {"sheet", sheet}};
  } else if (start == "PAR1\x15") {
    if (path.empty() || !source_->has_known_size())
      refuse(name(), 0, "Parquet cannot be read from a pipe; save it in a file, and name that");
    open_parquet(path, name(), settings);
  }
}

void InputTable::open_parquet(const std::string& path, const std::string& name,
                              const ReadSettings& settings) {
  parquet_ = std::make_unique<ParquetTable>(path, name, settings.decimal.value_or('.'),
                                            settings.series_in_rows);
  source_ = parquet_->text();
  facts_ = {{"format", "Parquet"}, {"parts", std::to_string(parquet_->parts())}};
}

Dialect InputTable::dialect(const ReadSettings& settings) const {
  if (is_text()) return detect_dialect(*source_, settings);
  return {.source = source_.get(), .encoding = "UTF-8", .separator = ',', .is_exact = true};
}

std::shared_ptr<const calendar::TimeZone> InputTable::time_zone() const {
  return parquet_ ? parquet_->time_zone() : nullptr;
}

TypedRows InputTable::typed_rows(const ReadSettings& settings, const Wanted& wanted) const {
  if (!parquet_) return {};
  return [&, this](const Table& table, const ColumnRoles& roles, ParsedFile& parsed) {
    return read_typed_rows(*parquet_, table, roles, settings, wanted, parsed);
  };
}

void InputTable::describe(std::vector<Fact>& facts) const {
  if (is_text()) return;
  std::erase_if(facts, [](const Fact& fact) { return is_one_of(fact.key, "encoding separator"); });
  facts.insert(facts.begin(), facts_.begin(), facts_.end());
}

}  // namespace emmsp::io
