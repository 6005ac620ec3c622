#include "report/parquet_writer.hpp"

#include <array>
#include <cmath>
#include <deque>
#include <stdexcept>

namespace emmsp::report {
namespace {

using Type = TypedColumn::Type;

/// The structs only view memory that outlasts the writer's use of them.
template <class Struct>
void release_view(Struct* view) {
  view->release = nullptr;
}

ArrowSchema schema_view(const char* format, const char* name) {
  ArrowSchema schema{};
  schema.format = format;
  schema.name = name;
  schema.flags = ARROW_FLAG_NULLABLE;
  schema.release = release_view<ArrowSchema>;
  return schema;
}

struct ColumnView {
  ColumnView(const TypedColumn& column, std::size_t rows)
      : format(column.type == Type::real      ? "g"
               : column.type == Type::integer ? "l"
               : column.type == Type::text    ? "u"
                                              : "tsu:" + column.zone),
        schema(schema_view(format.c_str(), column.name.c_str())),
        validity(rows / 8 + 1) {
    for (std::size_t row = 0; row < rows; ++row) {
      const bool is_null = column.type == Type::real
                               ? !std::isfinite(column.reals[row])
                               : column.type == Type::text && column.text(row).empty();
      array.null_count += is_null ? 1 : 0;
      validity[row / 8] |= (is_null ? 0 : 1) << row % 8;
    }
    buffers = {validity.data(), column.integers.data(), column.characters.data()};
    if (column.type == Type::real) buffers[1] = column.reals.data();
    if (column.type == Type::text) buffers[1] = column.text_ends.data();
    array.length = static_cast<std::int64_t>(rows);
    array.n_buffers = column.type == Type::text ? 3 : 2;
    array.buffers = buffers.data();
    array.release = release_view<ArrowArray>;
  }

  std::string format;
  ArrowSchema schema;
  std::vector<std::uint8_t> validity;
  std::array<const void*, 3> buffers{};
  ArrowArray array{};
};

}  // namespace

void ParquetWriter::write(const TypedTable& table) try {
  std::deque<ColumnView> views;
  std::vector<ArrowSchema*> schemas;
  std::vector<ArrowArray*> arrays;
  for (const TypedColumn& column : table.columns) {
    schemas.push_back(&views.emplace_back(column, table.rows).schema);
    arrays.push_back(&views.back().array);
  }
  ArrowSchema schema = schema_view("+s", "");
  schema.n_children = std::ssize(schemas);
  schema.children = schemas.data();
  if (!writer_) writer_ = library_.open_writer(file_.path(), schema);
  if (table.rows == 0) return;
  const void* no_nulls = nullptr;
  ArrowArray batch{};
  batch.length = static_cast<std::int64_t>(table.rows);
  batch.n_buffers = 1;
  batch.buffers = &no_nulls;
  batch.n_children = std::ssize(arrays);
  batch.children = arrays.data();
  batch.release = release_view<ArrowArray>;
  writer_->write(batch);
} catch (const std::runtime_error& error) {
  ScratchFile::fail(error.what());
}

void ParquetWriter::finish(Sink& sink) {
  try {
    writer_->close();
  } catch (const std::runtime_error& error) {
    ScratchFile::fail(error.what());
  }
  file_.copy_to(sink);
}

}  // namespace emmsp::report
