#include "commands/files/row_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "calendar/parse_time.hpp"
#include "device/plain_threads.hpp"
#include "emmsp/error.hpp"
#include "report/parquet_writer.hpp"
#include "report/workbook.hpp"

namespace emmsp::commands {

using report::Format;
using report::TypedColumn;

/// Collects typed cells. A format's own class says when and how they are written.
class TypedRowSink : public RowSink, private RowBuilder {
 public:
  void start(const OutputColumns& columns, std::string sheet_title, std::string zone_name) {
    using From = OutputColumn::Type;
    using To = TypedColumn::Type;
    title_ = std::move(sheet_title);
    zone_ = std::move(zone_name);
    for (const OutputColumn& column : columns) {
      table_.columns.push_back({column.name, column.type == From::real      ? To::real
                                             : column.type == From::integer ? To::integer
                                             : column.type == From::time    ? To::time
                                                                            : To::text});
    }
  }

  void write(std::size_t count, std::size_t /*rows_each*/, const WriteBlock& block) final {
    block(0, count, *this);
  }

  virtual void close(std::span<const std::string> notes, report::Sink& output) = 0;

 protected:
  /// Gives the time as the format stores it.
  virtual calendar::Stamp store(calendar::Stamp local, calendar::Zone zone,
                                TypedColumn& column) = 0;
  virtual void on_row() = 0;

  report::TypedTable table_;
  std::string title_;
  std::string zone_;

 private:
  RowBuilder& real(double value) final {
    table_.columns[next_++].reals.push_back(value);
    return *this;
  }

  RowBuilder& integer(std::int64_t value) final {
    table_.columns[next_++].integers.push_back(value);
    return *this;
  }

  RowBuilder& text(std::string_view value) final {
    TypedColumn& column = table_.columns[next_++];
    if ((column.characters += value).size() > std::numeric_limits<std::int32_t>::max())
      throw Error(Error::Kind::data, "the ids are too long for this format. Write CSV.");
    column.text_ends.push_back(static_cast<std::int32_t>(column.characters.size()));
    return *this;
  }

  RowBuilder& id(SeriesLabel series) final { return text(series.id); }

  RowBuilder& time(const calendar::Timeline& timeline, std::size_t step) final {
    const auto index = static_cast<std::int64_t>(step);
    TypedColumn& column = table_.columns[next_];
    if (!timeline.has_stamps()) {
      column.type = TypedColumn::Type::integer;
      return integer(timeline.number(index));
    }
    const bool has_clock = !calendar::is_daily_or_coarser(timeline.frequency());
    const calendar::Stamp local = timeline.local_time(index);
    column.has_clock |= has_clock;
    return integer(store(has_clock ? local : calendar::round_down(local, calendar::one_day),
                         timeline.zone_at(index), column));
  }

  void end() final {
    next_ = 0;
    ++table_.rows;
    on_row();
  }

  std::size_t next_ = 0;
};

namespace {

/// It holds all the rows until the end, since the formats and widths depend on them.
class WorkbookSink final : public TypedRowSink {
 public:
  explicit WorkbookSink(std::string name) : name_(std::move(name)) {}

  void close(std::span<const std::string> notes, report::Sink& output) override {
    std::vector<std::string> all(notes.begin(), notes.end());
    if (has_offsets_) all.emplace_back("The times are local, since a cell has no offset from UTC.");
    report::Workbook workbook{.title = title_, .table = table_, .notes = all};
    for (TypedColumn& column : table_.columns) {
      const auto is_early = [](calendar::Stamp time) { return time < first_day; };
      if (column.type == TypedColumn::Type::time && std::ranges::any_of(column.integers, is_early))
        spell_times(column);
      calendar::ParsedTime time;
      const bool is_time = calendar::parse_plain_iso(column.name, time) && !is_early(time.local);
      workbook.header_times.push_back(is_time ? std::optional(time.local) : std::nullopt);
    }
    write_workbook(workbook, file_);
    file_.copy_to(output);
  }

 private:
  /// 1 March 1900. Spreadsheets disagree on the days before it, and Excel has none before 1900.
  static constexpr calendar::Stamp first_day = -25'508 * calendar::one_day;

  static void spell_times(TypedColumn& column) {
    column.type = TypedColumn::Type::text;
    for (const calendar::Stamp time : column.integers) {
      calendar::append_stamp(time, column.has_clock, {}, column.characters);
      column.text_ends.push_back(static_cast<std::int32_t>(column.characters.size()));
    }
  }

  calendar::Stamp store(calendar::Stamp local, calendar::Zone zone,
                        TypedColumn& /*column*/) override {
    has_offsets_ |= zone.kind == calendar::Zone::Notation::offset;
    return local;
  }

  void on_row() override { report::require_sheet_room(name_, table_.rows, table_.columns.size()); }

  std::string name_;
  report::ScratchFile file_;
  bool has_offsets_ = false;
};

class ParquetSink final : public TypedRowSink {
 public:
  explicit ParquetSink(const std::string& name) : writer_(name) {}

  void close(std::span<const std::string> /*notes*/, report::Sink& output) override {
    writer_.write(table_);
    writer_.finish(output);
  }

 private:
  /// A column has one zone: that of --tz, or else its first time's offset.
  calendar::Stamp store(calendar::Stamp local, calendar::Zone zone, TypedColumn& column) override {
    if (is_first_row_ && zone.kind != calendar::Zone::Notation::none) {
      const int minutes = std::abs(zone.minutes);
      column.zone = !zone_.empty() ? zone_
                    : minutes == 0 ? "UTC"
                                   : fmt::format("{}{:02}:{:02}", zone.minutes < 0 ? '-' : '+',
                                                 minutes / 60, minutes % 60);
    }
    return column.zone.empty() ? local : local - zone.offset();
  }

  void on_row() override {
    constexpr std::size_t cells_of_batch = 1 << 21;
    is_first_row_ = false;
    if (table_.rows * table_.columns.size() < cells_of_batch) return;
    writer_.write(table_);
    table_.clear_rows();
  }

  report::ParquetWriter writer_;
  bool is_first_row_ = true;
};

}  // namespace

RowFile::RowFile(const std::string& path,
                 const std::function<Format(const report::Output&)>& format_for)
    : output(path),
      format(format_for(output)),
      name_(path.empty() || path == "-" ? "standard output" : path) {
  if (report::is_text(format)) return;
  if (output.is_terminal())
    throw Error(Error::Kind::usage, "a terminal cannot show that format. Add -o FILE.");
  if (format == Format::xlsx) typed_ = std::make_unique<WorkbookSink>(name_);
  if (format == Format::parquet) typed_ = std::make_unique<ParquetSink>(name_);
}

RowFile::~RowFile() = default;

void RowFile::expect(std::size_t rows, std::size_t columns) const {
  if (format == Format::xlsx) report::require_sheet_room(name_, rows, columns);
}

RowSink& RowFile::open(const OutputColumns& columns, std::string title, const std::string& zone) {
  if (!typed_) return text_.emplace(output, format, columns, device::plain_threads());
  typed_->start(columns, std::move(title), zone);
  return *typed_;
}

void RowFile::close(std::span<const std::string> notes) {
  if (typed_) typed_->close(notes, output);
  output.close();
}

}  // namespace emmsp::commands
