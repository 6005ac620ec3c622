// --split-id: a column for each part of the id.
#pragma once

#include "commands/rows.hpp"
#include "commands/settings.hpp"

namespace emmsp::commands {

/// The columns as they are written. With --split-id the first part keeps the type of an id, so that
/// a sink can still tell the series apart, and the others are text.
OutputColumns with_split_ids(OutputColumns columns, const Settings& settings);

/// Takes rows with one id, and hands on those of with_split_ids().
class SplitIdSink final : public RowSink {
 public:
  SplitIdSink(RowSink& next, const Settings& settings);

  void write(std::size_t count, std::size_t rows_each, const WriteBlock& write) override;
  void finish() override { next_.finish(); }

 private:
  RowSink& next_;
  std::size_t parts_;  ///< 0 without --split-id.
};

}  // namespace emmsp::commands
