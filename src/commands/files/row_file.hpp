// One file of a verb's rows, in any format.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "commands/rows.hpp"
#include "report/output.hpp"

namespace emmsp::commands {

class TypedRowSink;

class RowFile {
 public:
  /// Opens it under a temporary name, and refuses a format that cannot be written there.
  RowFile(const std::string& path,
          const std::function<report::Format(const report::Output&)>& format_for);
  ~RowFile();

  /// Refuses at once what the format cannot hold.
  void expect(std::size_t rows, std::size_t columns) const;

  /// `title` names a sheet. `zone` is that of --tz, if any.
  RowSink& open(const OutputColumns& columns, std::string title, const std::string& zone);

  /// Puts the whole file on the disk, still under its temporary name. A workbook gets the notes.
  void close(std::span<const std::string> notes);

  report::Output output;
  const report::Format format;

 private:
  std::string name_;
  std::optional<TextRowSink> text_;
  std::unique_ptr<TypedRowSink> typed_;
};

}  // namespace emmsp::commands
