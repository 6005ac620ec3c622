// Parquet files, as Arrow's C streams. The work is a library's: Arrow's own in a build that has it,
// and pyarrow in the Python package.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/arrow_abi.hpp"

namespace emmsp::parquet {

class Writer {
 public:
  virtual ~Writer() = default;

  /// Has written and released the batch by the time it returns.
  virtual void write(ArrowArray& batch) = 0;
  virtual void close() = 0;
};

/// Its calls throw std::exception with the library's own words.
class Library {
 public:
  virtual ~Library() = default;

  /// How to get the library, if it is missing; else empty.
  [[nodiscard]] virtual std::string remedy() const = 0;

  /// Streams those of `columns` that the file has, or all if none is named. Returns its rows.
  virtual std::int64_t read(const std::string& path, const std::vector<std::string>& columns,
                            int batch_rows, ArrowArrayStream& stream) const = 0;

  /// Releases the schema.
  virtual std::unique_ptr<Writer> open_writer(const std::string& path,
                                              ArrowSchema& schema) const = 0;
};

/// Throws Error, naming the file and the remedy, if there is none.
const Library& library_for(const std::string& file);

/// Replaces the build's own, for the whole process. Call it before any thread starts.
void use_library(const Library& library);

}  // namespace emmsp::parquet
