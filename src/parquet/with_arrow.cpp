// Arrow's copy of the C structs comes first, since its guard covers more than ours does.
#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>

#include <numeric>
#include <stdexcept>

#include "parquet/parquet.hpp"

namespace emmsp::parquet {
namespace {

void require(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

template <class Value>
Value value_of(arrow::Result<Value> result) {
  require(result.status());
  return result.MoveValueUnsafe();
}

/// Keeps the file open for as long as its batches are read.
struct FileBatches final : arrow::RecordBatchReader {
  [[nodiscard]] std::shared_ptr<arrow::Schema> schema() const override { return batches->schema(); }

  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override {
    ARROW_RETURN_NOT_OK(batches->ReadNext(batch));
    return *batch ? (*batch)->ValidateFull() : arrow::Status::OK();
  }

  std::unique_ptr<::parquet::arrow::FileReader> file;
  std::unique_ptr<arrow::RecordBatchReader> batches;
};

class ArrowWriter final : public Writer {
 public:
  ArrowWriter(const std::string& path, ArrowSchema& schema)
      : schema_(value_of(arrow::ImportSchema(&schema))),
        file_(value_of(::parquet::arrow::FileWriter::Open(
            *schema_, arrow::default_memory_pool(),
            value_of(arrow::io::FileOutputStream::Open(path)),
            ::parquet::WriterProperties::Builder()
                .compression(::parquet::Compression::SNAPPY)
                ->build(),
            // Parquet's own types have no zone's name.
            ::parquet::ArrowWriterProperties::Builder().store_schema()->build()))) {}

  void write(ArrowArray& batch) override {
    require(file_->WriteRecordBatch(*value_of(arrow::ImportRecordBatch(&batch, schema_))));
  }

  void close() override { require(file_->Close()); }

 private:
  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<::parquet::arrow::FileWriter> file_;
};

/// Such a column is quicker to read as indices into its texts. Each batch gets a copy of those, so
/// they must be few.
bool has_few_texts(const ::parquet::FileMetaData& file, int leaf) {
  constexpr std::int64_t most_bytes = 1 << 14;
  if (!file.schema()->Column(leaf)->logical_type()->is_string()) return false;
  for (int group = 0; group < file.num_row_groups(); ++group) {
    const auto chunk = file.RowGroup(group)->ColumnChunk(leaf);
    if (!chunk->has_dictionary_page() ||
        chunk->data_page_offset() - chunk->dictionary_page_offset() > most_bytes ||
        chunk->total_uncompressed_size() > 2 * chunk->num_values() + most_bytes)
      return false;
  }
  return true;
}

class ArrowLibrary final : public Library {
 public:
  [[nodiscard]] std::string remedy() const override { return ""; }

  std::int64_t read(const std::string& path, const std::vector<std::string>& columns,
                    int batch_rows, ArrowArrayStream& stream) const override {
    // Arrow's own allocator starts by clearing far more memory than small batches need.
    arrow::MemoryPool* const pool = arrow::system_memory_pool();
    // With these two, a page is read only when a batch needs it.
    ::parquet::ReaderProperties bytes(pool);
    bytes.enable_buffered_stream();
    ::parquet::ArrowReaderProperties arrays;
    arrays.set_pre_buffer(false);
    arrays.set_batch_size(batch_rows);
    ::parquet::arrow::FileReaderBuilder builder;
    require(builder.Open(value_of(arrow::io::ReadableFile::Open(path, pool)), bytes));
    const auto metadata = builder.raw_reader()->metadata();
    std::vector<int> groups(metadata->num_row_groups());
    std::iota(groups.begin(), groups.end(), 0);
    std::vector<int> leaves;
    for (const std::string& name : columns) {
      if (const int leaf = metadata->schema()->ColumnIndex(name); leaf >= 0) leaves.push_back(leaf);
    }
    for (const int leaf : leaves) arrays.set_read_dictionary(leaf, has_few_texts(*metadata, leaf));
    const auto reader = std::make_shared<FileBatches>();
    reader->file = value_of(builder.memory_pool(pool)->properties(arrays)->Build());
    reader->batches =
        value_of(columns.empty() ? reader->file->GetRecordBatchReader(groups)
                                 : reader->file->GetRecordBatchReader(groups, leaves));
    require(arrow::ExportRecordBatchReader(reader, &stream));
    return metadata->num_rows();
  }

  std::unique_ptr<Writer> open_writer(const std::string& path, ArrowSchema& schema) const override {
    return std::make_unique<ArrowWriter>(path, schema);
  }
};

}  // namespace

extern "C" [[gnu::visibility("default")]] const Library* emmsp_arrow_library() {
  static const ArrowLibrary library;
  return &library;
}

}  // namespace emmsp::parquet
