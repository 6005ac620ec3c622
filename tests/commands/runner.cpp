#include "commands/verbs/verbs.hpp"
#include "device/runtime.hpp"
#include "support/catch.hpp"

namespace emmsp::commands {
namespace {

/// Notes what it is told, and wants no rows.
struct SliceLog final : ResultSink {
  RowSink* open(OutputTable /*table*/, const OutputColumns& /*columns*/) override {
    return nullptr;
  }
  void on_outcome(const Slice& slice, std::size_t i, const Outcome& /*outcome*/) override {
    ids.push_back(slice.source(i).id);
    CHECK(slice.series[i].values.data() == slice.source(i).values.data());
  }
  void on_slice_done(const Slice& slice) override { sizes.push_back(slice.series.size()); }
  std::size_t slice_size(std::size_t most) override { return std::min(most, limit); }

  std::size_t limit = 1'000'000;
  std::vector<std::string> ids;
  std::vector<std::size_t> sizes;
};

io::Data numbered_series(int first, int count) {
  std::string text = "unique_id,ds,y\n";
  for (int id = first; id < first + count; ++id) {
    for (const char* row : {",1,5\n", ",2,7\n", ",3,6\n"}) text += std::to_string(id) + row;
  }
  return io::read_bytes("test", text);
}

}  // namespace

TEST_CASE("A slice may span datasets, and is no longer than its sink asks") {
  Settings settings;
  settings.options.model = Model::naive;
  const Dataset first(numbered_series(0, 4), settings), second(numbered_series(4, 3), settings);
  SliceLog sink;
  sink.limit = 3;
  forecast_verb.run({settings, {{&first, &second}}, sink});
  CHECK(sink.sizes == std::vector<std::size_t>{3, 3, 1});
  CHECK(sink.ids == std::vector<std::string>{"0", "1", "2", "3", "4", "5", "6"});
}

TEST_CASE("Large results come in more slices, whatever the sink") {
  const Settings settings;
  const Dataset dataset(numbered_series(0, 5), settings);
  SliceLog sink;
  const Runner run(settings, {{&dataset}}, sink);
  run.for_slices(1000, [](const Slice&) {});
  run.for_slices(15'000'000 * device::slice_scale(), [](const Slice&) {});
  CHECK(sink.sizes == std::vector<std::size_t>{5, 2, 2, 1});
}

}  // namespace emmsp::commands
