#include "io/formats/parquet_table.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/formats/parquet_parts.hpp"
#include "io/text/text_writer.hpp"
#include "parquet/parquet.hpp"

namespace emmsp::io {
namespace {

/// Few, since mostly only the sample that detection needs is made into text.
constexpr int text_batch_rows = 1024;

[[noreturn]] void refuse_unreadable(const std::string& file, const std::string& why) {
  refuse(file, 0, Message("this Parquet file cannot be read ({}); copy or write it again", why));
}

/// pandas stores the rows' old numbers like this once some rows have been dropped.
bool is_row_index(const ArrowSchema& column) {
  return column.name == std::string_view("__index_level_0__") &&
         column.format == std::string_view("l");
}

}  // namespace

ParquetTable::ParquetTable(const std::string& path, std::string name, char decimal,
                           bool labels_first)
    : name_(std::move(name)), decimal_(decimal) {
  for (const std::string& part : files_of_table(path))
    parts_.push_back({part, part == path ? name_ : part, partition_keys(path, part)});
  ArrowOwned<ArrowArrayStream> stream;
  ArrowOwned<ArrowSchema> schema;
  rows_ = parts_.size() * open(parts_[0], {}, text_batch_rows, stream, schema);
  std::vector<const ArrowSchema*> columns(schema.children, schema.children + schema.n_children);
  std::erase_if(columns, [](const ArrowSchema* column) { return is_row_index(*column); });
  std::stable_partition(columns.begin(), columns.end(), [&](const ArrowSchema* column) {
    return labels_first && (column->dictionary != nullptr || is_one_of(column->format, "u U vu"));
  });
  for (const ArrowSchema* column : columns) {
    names_.emplace_back(column->name);
    const calendar::TimeZone* const zone = zones_.of_format(column->format);
    if (!time_zone_ && zone != nullptr && zone->changes_within(0, calendar::end_of_calendar))
      time_zone_ = std::make_shared<const calendar::TimeZone>(*zone);
  }
  for (const auto& [key, cell] : parts_[0].keys) {
    if (std::ranges::count(names_, key) == 0) names_.push_back(key);
  }
  std::vector<std::string> sorted = names_;
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end())
    refuse(name_, 0, Message("several columns are named {}; rename them", cite(*twice)));
}

std::int64_t ParquetTable::open(const PartFile& part, const std::vector<std::string>& columns,
                                int batch_rows, ArrowArrayStream& stream,
                                ArrowSchema& schema) const {
  const parquet::Library& library = parquet::library_for(name_);
  std::int64_t rows = 0;
  try {
    rows = library.read(part.path, columns, batch_rows, stream);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    refuse_unreadable(part.name, error.what());
  }
  if (const int status = stream.get_schema(&stream, &schema))
    refuse_unreadable(part.name, failure_of(stream, status));
  return rows;
}

std::unique_ptr<ByteSource> ParquetTable::text() {
  std::vector<int> all(names_.size());
  std::iota(all.begin(), all.end(), 0);
  std::unique_ptr<ByteSource> source = text_of(std::move(all));
  source->only_columns = [this](const std::vector<int>& columns) { return text_of(columns); };
  return source;
}

std::unique_ptr<ByteSource> ParquetTable::text_of(std::vector<int> columns) {
  std::vector<int> places(names_.size(), -1);
  std::ranges::sort(columns);
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  for (int place = 0; const int column : columns) places[column] = place++;
  const auto add_line = [count = names_.size()](const auto& cell_at, std::string& out) {
    for (std::size_t column = 0; column < count; ++column) {
      append_cell(cell_at(column), ',', out);
      out += column + 1 < count ? ',' : '\n';
    }
  };
  Origin file(name_);
  file.has_lines = false;
  file.trace = [](CellPlace place) { return CellPlace(place.line - 1); };  // Without the header.
  const auto batches = std::make_shared<Batches>(*this, std::move(columns), text_batch_rows);
  auto source = std::make_unique<ByteSource>(file, [=](std::string& out) {
    if (!batches->next()) return false;
    for (std::int64_t row = 0; row < batches->rows(); ++row) {
      const auto cell_at = [&](std::size_t column) {
        return places[column] < 0 ? "" : batches->cells[places[column]].text(row);
      };
      add_line(cell_at, out);
    }
    return true;
  });
  std::string header;
  add_line([&](std::size_t column) { return std::string_view(names_[column]); }, header);
  source->append(header);
  return source;
}

bool ParquetTable::Batches::next() {
  cells.clear();
  if (!read_batch()) return false;
  const auto& keys = table_.parts_[next_part_ - 1].keys;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (const int place = places_[i]; place >= 0) {
      cells.emplace_back(*schema_.children[place], *batch_.children[place], table_.zones_,
                         table_.decimal_);
      continue;
    }
    const auto key = std::ranges::find_if(
        keys, [&](const auto& one) { return one.first == table_.names_[columns_[i]]; });
    cells.emplace_back(key == keys.end() ? "" : key->second);
  }
  return true;
}

bool ParquetTable::Batches::read_batch() {
  while (true) {
    batch_.reset();
    if (stream_.release != nullptr) {
      if (const int status = stream_.get_next(&stream_, &batch_))
        refuse_unreadable(table_.parts_[next_part_ - 1].name, failure_of(stream_, status));
      if (batch_.release != nullptr && batch_.length > 0) return true;
      if (batch_.release != nullptr) continue;
    }
    schema_.reset();
    stream_.reset();
    if (next_part_ == table_.parts_.size()) return false;
    std::vector<std::string> names;
    for (const int column : columns_) names.push_back(table_.names_[column]);
    const PartFile& part = table_.parts_[next_part_++];
    table_.open(part, names, batch_rows_, stream_, schema_);
    std::unordered_map<std::string_view, int> place_of;
    for (int place = 0; place < schema_.n_children; ++place)
      place_of[schema_.children[place]->name] = place;
    places_.clear();
    for (const std::string& name : names)
      places_.push_back(place_of.contains(name) ? place_of[name] : -1);
  }
}

}  // namespace emmsp::io
