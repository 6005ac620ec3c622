#include "python/call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "commands/options/table.hpp"
#include "commands/review.hpp"
#include "commands/side_files.hpp"
#include "commands/survey.hpp"
#include "commands/verbs/verbs.hpp"
#include "core/setting.hpp"
#include "core/wording.hpp"
#include "device/plain_threads.hpp"
#include "device/runtime.hpp"
#include "emmsp/emmsp.hpp"
#include "io/read.hpp"
#include "python/keywords.hpp"

namespace emmsp::python {
namespace {

using namespace commands;

/// The options of a call that do not shape its results, and so are not in the table.
struct CallOptions {
  Resources resources;
  bool lists_every_note = false;
  bool stops_at_failure = false;
};

CallOptions read_options(const Call& call, Settings& settings) {
  CallOptions own;
  for (const auto& [name, words] : call.options) {
    const GivenOption given{as_argument(name, ""), words};
    if (const OptionSpec* option = find_option(name)) set_option(*option, words, settings);
    if (name == "verbose") own.lists_every_note = given.is("True");
    if (name == "on-error") own.stops_at_failure = given.among({"raise", "warn"}) == 0;
    if (name == "threads") own.resources.threads = given.count();
    if (name == "device") own.resources.device = number_from<int>(given.word()).value_or(-1);
    if (own.resources.device.value_or(0) < 0) given.refuse("a GPU's number, from 0", given.word());
  }
  validate(settings);
  return own;
}

void claim_resources(const Resources& wanted, std::vector<std::string>& notes) {
  static std::atomic<int> first_device = 0;
  if (wanted.threads == 0 && !wanted.device) return;
  set_resources(wanted);
  if (!device::is_running()) {
    first_device = wanted.device.value_or(0);
    return;
  }
  if (wanted.device && *wanted.device != first_device)
    notes.emplace_back("device takes effect only in a process's first call");
  if (const int threads = device::describe().threads;
      wanted.threads != 0 && wanted.threads != threads) {
    notes.push_back(
        fmt::format("threads takes effect only in a process's first call, which took {}",
                    count_of(threads, "thread")));
  }
}

/// Keeps the one output that a call asks for, and its notes.
class CallSink final : public ResultSink {
 public:
  CallSink(const Call& call, const CallOptions& options, CallProgress& progress, CallResult& result)
      : call_(call), options_(options), progress_(progress), result_(result) {}

  RowSink* open(OutputTable table, const OutputColumns& columns) override {
    if (call_.output != (table == OutputTable::main ? "rows" : "predictions")) return nullptr;
    result_.table.schema = columns;
    if (result_.table.has_split_ids && columns.front().type == OutputColumn::Type::id)
      result_.table.schema.front().type = OutputColumn::Type::text;
    result_.table.columns.resize(columns.size());
    return &result_.table;
  }

  /// Throws Error if the only series has failed, or all have, or the user asked to stop at one.
  void on_outcome(const Slice& slice, std::size_t i, const Outcome& outcome) override {
    const auto [dataset, index] = slice.places[i];
    const std::string& id = slice.source(i).id;
    const bool is_alone = dataset->size() == 1;
    const Wording& wording = dataset->wording();
    const auto keep = [&](const Message& message, auto& lines, NoteTally& tally) {
      if (is_alone) {
        lines.push_back(message.text(wording));
      } else if (options_.lists_every_note) {
        lines.push_back(fmt::format("series {}: {}", cite(id), message.text(wording)));
      } else {
        tally.add("", id, message);
      }
    };
    for (const Message& note : dataset->notes(index, outcome))
      keep(note, result_.notes, tallied_notes_);
    if (dataset->error(index, outcome).empty()) return;
    if (is_alone || options_.stops_at_failure)
      throw Error(Error::Kind::data, failure_message(*dataset, index, outcome, !is_alone));
    keep(dataset->error(index, outcome), errors_, tallied_errors_);
    if (++failures_ < dataset->size()) return;
    conclude(*dataset);
    throw Error(Error::Kind::data, result_.failures);
  }

  void on_progress(Stage stage, double share) override {
    if (progress_.is_cancelled) throw Error(Error::Kind::system, "the call was interrupted");
    if (wants_page()) share = (stage == Stage::page ? 1 + share : share) / 2;
    progress_.share = std::max(share, progress_.share.load());
  }

  [[nodiscard]] bool wants_page() const override { return call_.output == "page"; }
  void on_page(const std::string& html) override { result_.page = html; }

  void conclude(const Dataset& dataset) {
    for (std::string& line : tallied_notes_.lines(dataset.wording()))
      result_.notes.push_back(std::move(line));
    if (failures_ == 0) return;
    result_.failures =
        fmt::format("{}: {} of {} series failed", dataset.file().name, failures_, dataset.size());
    for (const auto& lines : {errors_, tallied_errors_.lines(dataset.wording())}) {
      for (const std::string& line : lines) result_.failures += "\n  " + line;
    }
  }

 private:
  const Call& call_;
  const CallOptions& options_;
  CallProgress& progress_;
  CallResult& result_;
  NoteTally tallied_notes_;
  std::vector<std::string> errors_;
  NoteTally tallied_errors_;
  std::size_t failures_ = 0;
};

const Verb& verb_named(std::string_view name) {
  for (const Verb* verb : {&forecast_verb, &matches_verb, &explain_verb, &backtest_verb, &tune_verb,
                           &inspect_verb, &read_verb, &years_verb}) {
    if (verb->name == name) return *verb;
  }
  throw Error(Error::Kind::usage, fmt::format("there is no verb {}", name));
}

}  // namespace

CallResult run_call(const Call& call, CallProgress& progress) {
  const Verb& verb = verb_named(call.verb);
  Settings settings;
  settings.options.name_option = as_argument;
  settings.options.events = call.events;
  for (const auto& [name, frame] : call.frames)
    settings.frames[name] = std::make_shared<const io::Future>(future_of(*frame));
  const CallOptions options = read_options(call, settings);
  CallResult result;
  claim_resources(options.resources, result.notes);
  for (const Message& note : read_side_files(settings))
    result.notes.push_back(note.text(python_wording()));
  CallSink sink(call, options, progress, result);
  const Threads threads = result.table.threads = device::plain_threads();
  result.table.has_split_ids = settings.plan.splits_ids;
  const auto dataset = load_dataset(verb, sink.wants_page(), settings, [&] {
    if (const auto* path = std::get_if<std::string>(&call.series)) {
      const auto hear = [&](double share) {
        sink.on_progress(ResultSink::Stage::rows, verb.runs_model ? 0 : share);
      };
      return io::read(*path, settings.read, {threads, hear});
    }
    io::Data data =
        read_table(*std::get<const io::ColumnTable*>(call.series), settings.read, threads);
    if (sink.wants_page() || &verb == &inspect_verb) io::describe_series(data);
    return data;
  });
  const io::Data& data = dataset->file();
  for (const Message& note : data.notes) result.notes.push_back(note.text(python_wording()));
  verb.run({settings, {{dataset.get()}}, sink});
  sink.conclude(*dataset);
  result.ids.reserve(data.series.size());
  for (const grid::TimedSeries& series : data.series) result.ids.push_back(series.id);
  if (settings.survey) {
    for (const auto& total : settings.survey->hierarchy.totals()) result.ids.push_back(total.id);
  }
  return result;
}

}  // namespace emmsp::python
