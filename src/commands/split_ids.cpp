#include "commands/split_ids.hpp"

#include "commands/survey.hpp"

namespace emmsp::commands {
namespace {

class IdSplitter final : public RowBuilder {
 public:
  IdSplitter(RowBuilder& next, std::size_t parts) : next_(next), parts_(parts) {}

  RowBuilder& real(double value) override { return next_.real(value); }
  RowBuilder& integer(std::int64_t value) override { return next_.integer(value); }
  RowBuilder& text(std::string_view value) override { return next_.text(value); }
  RowBuilder& time(const calendar::Timeline& timeline, std::size_t step) override {
    return next_.time(timeline, step);
  }
  void end() override { next_.end(); }

  RowBuilder& id(SeriesLabel series) override {
    const auto part = [&](std::size_t p) {
      return p < series.key.size() ? series.key[p] : std::string_view();
    };
    next_.id({series.number, part(0)});
    for (std::size_t p = 1; p < parts_; ++p) next_.text(part(p));
    return next_;
  }

 private:
  RowBuilder& next_;
  std::size_t parts_;
};

std::size_t parts_written(const Settings& settings) {
  return settings.plan.splits_ids && settings.survey ? settings.survey->key_names.size() : 0;
}

}  // namespace

OutputColumns with_split_ids(OutputColumns columns, const Settings& settings) {
  if (columns.front().type != OutputColumn::Type::id) return columns;
  for (std::size_t p = 0; p < parts_written(settings); ++p) {
    if (p > 0)
      columns.insert(columns.begin() + static_cast<int>(p), {"", OutputColumn::Type::text});
    columns[p].name = settings.survey->key_names[p];
  }
  return columns;
}

SplitIdSink::SplitIdSink(RowSink& next, const Settings& settings)
    : next_(next), parts_(parts_written(settings)) {}

void SplitIdSink::write(std::size_t count, std::size_t rows_each, const WriteBlock& write) {
  if (parts_ == 0) return next_.write(count, rows_each, write);
  next_.write(count, rows_each, [&](std::size_t begin, std::size_t end, RowBuilder& row) {
    IdSplitter splitter(row, parts_);
    write(begin, end, splitter);
  });
}

}  // namespace emmsp::commands
