// The one door to a table, for inputs and side files alike. A workbook or a Parquet table comes out
// as exact comma-separated text, so titles, headers, columns and layouts are found as in CSV.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/detect/settings.hpp"
#include "io/rows/layouts.hpp"

namespace emmsp::io {

class ParquetTable;

class InputTable {
 public:
  /// A side file takes the sheet of --sheet only if it has one of that name.
  enum class Use { main, side };

  /// Opens a file, a folder of Parquet files, or standard input for "-". The content tells the
  /// format, and not the name.
  InputTable(const std::string& path, const ReadSettings& settings, Use use = Use::main);

  /// For a file that is in memory, which cannot be Parquet.
  InputTable(std::string name, std::string bytes, const ReadSettings& settings);
  ~InputTable();

  [[nodiscard]] const std::string& name() const { return source_->name(); }

  /// Whether it is the user's own text, whose separator has to be found.
  [[nodiscard]] bool is_text() const { return facts_.empty(); }
  [[nodiscard]] ByteSource& source() const { return *source_; }
  [[nodiscard]] Dialect dialect(const ReadSettings& settings) const;

  /// A typed column's own, if its clocks change.
  [[nodiscard]] std::shared_ptr<const calendar::TimeZone> time_zone() const;

  /// Empty unless the format has a quicker way to its rows than through the text.
  [[nodiscard]] TypedRows typed_rows(const ReadSettings& settings, const Wanted& wanted) const;

  /// Puts the format's facts in place of those about text.
  void describe(std::vector<Fact>& facts) const;

 private:
  void convert(const std::string& path, const ReadSettings& settings, Use use);
  void open_parquet(const std::string& path, const std::string& name, const ReadSettings& settings);

  std::unique_ptr<ParquetTable> parquet_;
  std::unique_ptr<ByteSource> source_;
  std::vector<Fact> facts_;
};

}  // namespace emmsp::io
