#pragma once

#include <memory>
#include <string>

#include "parquet/parquet.hpp"
#include "report/scratch_file.hpp"
#include "report/typed_table.hpp"

namespace emmsp::report {

/// Empty cells become nulls, and times timestamps in microseconds.
class ParquetWriter {
 public:
  /// Throws Error if there is no library for Parquet. `name` is the output's, for that message.
  explicit ParquetWriter(const std::string& name) : library_(parquet::library_for(name)) {}

  /// Every table has the columns of the first. Call it at least once.
  void write(const TypedTable& table);
  void finish(Sink& sink);

 private:
  const parquet::Library& library_;
  ScratchFile file_;
  std::unique_ptr<parquet::Writer> writer_;
};

}  // namespace emmsp::report
