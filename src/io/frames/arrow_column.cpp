#include "io/frames/arrow_column.hpp"

#include "core/large_pages.hpp"
#include "emmsp/error.hpp"
#include "io/formats/arrow_array.hpp"
#include "io/rows/id_index.hpp"

namespace emmsp::io {

ArrowColumn::ArrowColumn(ArrowArrayStream& stream) {
  const auto check = [&](int status) {
    if (status == 0) return;
    throw Error(Error::Kind::data, "a column cannot be read: " + failure_of(stream, status));
  };
  check(stream.get_schema(&stream, &table_));
  if (table_.format != std::string_view("+s") || table_.n_children != 1)
    refuse_format(table_.format);
  schema_ = *table_.children[0];
  while (true) {
    ArrowArray& batch = batches_.emplace_back();
    check(stream.get_next(&stream, &batch));
    if (batch.release == nullptr) return;
    if (batch.length == 0) continue;  // It need not have buffers.
    ArrowArray& chunk = chunks_.emplace_back(*batch.children[0]);
    chunk.offset += batch.offset;
    rows_ += chunk.length = batch.length;
  }
}

bool ArrowColumn::is_one_array_of(std::string_view format) const {
  return std::string_view(schema_.format).starts_with(format) && chunks_.size() == 1 &&
         chunks_[0].null_count == 0;
}

std::span<const double> ArrowColumn::numbers() {
  if (is_one_array_of("g")) return {items_of<double>(chunks_[0]), rows_};
  if (numbers_.size() == rows_) return numbers_;
  const std::string_view format = schema_.format;
  if (schema_.dictionary != nullptr) refuse_format("dictionary");
  reserve_large(numbers_, rows_);
  for (const ArrowArray& chunk : chunks_) {
    if (!read_numbers(format, chunk, grow(numbers_, chunk.length))) refuse_format(format);
  }
  return numbers_;
}

std::span<const std::int64_t> ArrowColumn::stamps() {
  if (is_one_array_of("tsu")) return {items_of<std::int64_t>(chunks_[0]), rows_};
  if (stamps_.size() == rows_) return stamps_;
  if (!holds_stamps(schema_.format)) refuse_format(schema_.format);
  reserve_large(stamps_, rows_);
  for (const ArrowArray& chunk : chunks_)
    read_stamps(schema_.format, chunk, grow(stamps_, chunk.length));
  return stamps_;
}

CellCodes ArrowColumn::codes() const {
  CellCodes codes;
  reserve_large(codes.of_row, rows_);
  grid::Ids unlisted;
  IdIndex index({}, unlisted);
  for (const ArrowArray& chunk : chunks_) {
    const CellBytes bytes_at = cell_bytes(schema_, chunk);
    for (std::int64_t row = 0; row < chunk.length; ++row) {
      const std::optional<std::string_view> bytes = bytes_at(row);
      const std::int32_t code = bytes ? static_cast<std::int32_t>(index.find(*bytes)) : -1;
      if (code == std::ssize(codes.first_rows)) {
        index.add();
        codes.first_rows.push_back(std::ssize(codes.of_row));
      }
      codes.of_row.push_back(code);
    }
  }
  return codes;
}

}  // namespace emmsp::io
