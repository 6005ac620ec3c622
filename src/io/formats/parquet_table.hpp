// A Parquet file, or a folder of them that is one table.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "io/formats/arrow_cells.hpp"
#include "io/text/source.hpp"

namespace emmsp::io {

class ParquetTable {
 public:
  /// `name` stands for it in messages. With `labels_first` the columns of text come first, wherever
  /// the file has them.
  ParquetTable(const std::string& path, std::string name, char decimal, bool labels_first);

  /// The header and the rows with commas, made only as far as they are read. It views this table.
  std::unique_ptr<ByteSource> text();

  /// That of the first column of timestamps whose clocks change, if any.
  [[nodiscard]] std::shared_ptr<const calendar::TimeZone> time_zone() const { return time_zone_; }

  /// From the first part's, so only a guess if there are several.
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t parts() const { return parts_.size(); }

  /// One pass over some of the columns. No others are read from the disk.
  class Batches {
   public:
    Batches(ParquetTable& table, std::vector<int> columns, int batch_rows)
        : table_(table), columns_(std::move(columns)), batch_rows_(batch_rows) {}

    /// False at the end.
    bool next();

    [[nodiscard]] std::int64_t rows() const { return batch_.length; }

    std::vector<ArrowCells> cells;  ///< For each of the columns.

   private:
    bool read_batch();

    ParquetTable& table_;
    std::vector<int> columns_;
    int batch_rows_;
    std::size_t next_part_ = 0;
    ArrowOwned<ArrowArrayStream> stream_;
    ArrowOwned<ArrowSchema> schema_;
    ArrowOwned<ArrowArray> batch_;
    std::vector<int> places_;  ///< Of each column in the part's batches, or -1.
  };

 private:
  std::unique_ptr<ByteSource> text_of(std::vector<int> columns);

  struct PartFile {
    std::string path;
    std::string name;
    std::vector<std::pair<std::string, std::string>> keys;  ///< From folders such as store=north.
  };

  std::int64_t open(const PartFile& part, const std::vector<std::string>& columns, int batch_rows,
                    ArrowArrayStream& stream, ArrowSchema& schema) const;

  std::string name_;
  char decimal_;
  std::vector<PartFile> parts_;
  std::vector<std::string> names_;
  std::size_t rows_ = 0;
  ArrowZones zones_;
  std::shared_ptr<const calendar::TimeZone> time_zone_;
};

}  // namespace emmsp::io
