// The extension emmsp._core. emmsp/_core.pyi describes what it exports.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <utility>

#include "commands/command_line.hpp"
#include "commands/options/table.hpp"
#include "device/runtime.hpp"
#include "emmsp/emmsp.hpp"
#include "io/frames/arrow_column.hpp"
#include "python/call.hpp"
#include "python/keywords.hpp"
#include "python/pyarrow_library.hpp"
#include "report/console.hpp"

namespace emmsp::python {
namespace {

namespace nb = nanobind;

template <class Item>
using HostArray = nb::ndarray<const Item, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Texts = std::vector<std::string>;

/// A frame that keeps the arrays that it views alive.
class HeldFrame : public io::ColumnTable {
 public:
  explicit HeldFrame(std::string frame_name) { name = std::move(frame_name); }

  void set_ids(Texts columns, std::vector<Texts> parts, const HostArray<std::uint32_t>& indices) {
    id_columns = std::move(columns);
    ids.parts = std::move(parts);
    id_of_row = hold(indices);
  }

  void set_times(const HostArray<std::int64_t>& local, bool are_numbers,
                 const std::optional<HostArray<std::int16_t>>& minutes) {
    times = hold(local);
    times_are_numbers = are_numbers;
    if (!minutes) return;
    if (minutes->size() != local.size()) throw nb::value_error("each time needs an offset");
    offsets = hold(*minutes);
  }

  void set_time_zone(const std::vector<std::pair<std::int64_t, std::int16_t>>& offsets_from) {
    if (offsets_from.empty()) throw nb::value_error("a time zone needs an offset");
    std::vector<calendar::TimeZone::Transition> transitions;
    transitions.reserve(offsets_from.size());
    for (const auto& [instant, minutes] : offsets_from)
      transitions.push_back({instant, {calendar::Zone::Notation::offset, minutes}});
    time_zone = std::make_shared<const calendar::TimeZone>(std::move(transitions));
  }

  void add_value(std::string column, const HostArray<double>& rows) {
    values.push_back({std::move(column), hold(rows)});
  }

  void add_factor(std::string column, const HostArray<double>& rows, Texts words) {
    factors.push_back({std::move(column), hold(rows), std::move(words)});
  }

 private:
  template <class Item>
  std::span<const Item> hold(const HostArray<Item>& array) {
    held_.emplace_back(array);
    return {array.data(), array.size()};
  }

  std::vector<nb::ndarray<nb::ro>> held_;
};

template <class Item>
nb::object to_python(std::vector<Item> items) {
  using Items = std::vector<Item>;
  auto moved = std::make_unique<Items>(std::move(items));
  const nb::capsule owner(moved.get(),
                          [](void* held) noexcept { delete static_cast<Items*>(held); });
  Items& held = *moved.release();
  return nb::cast(nb::ndarray<nb::numpy, Item, nb::ndim<1>>(held.data(), {held.size()}, owner));
}

/// An array that keeps the column, whose memory it views, alive.
template <auto cells_of>
auto view(io::ArrowColumn& column) {
  const auto cells = (column.*cells_of)();
  using Cell = typename decltype(cells)::element_type;
  return nb::ndarray<nb::numpy, Cell, nb::ndim<1>>(cells.data(), {cells.size()}, nb::find(&column));
}

nb::object to_python(io::LocalTimes times) {
  return nb::make_tuple(to_python(std::move(times.local)), to_python(std::move(times.offsets)),
                        times.are_numbers);
}

nb::object to_python(commands::OutputColumn::Type type, ResultColumn cells) {
  using Type = commands::OutputColumn::Type;
  if (type == Type::text) return nb::cast(cells.texts);
  if (type == Type::time) return to_python(std::move(cells.times));
  if (type == Type::real) return to_python(std::move(cells.reals));
  return to_python(std::move(cells.integers));
}

nb::tuple run(const std::string& verb, const std::string& output,
              const std::map<std::string, Texts>& options,
              const std::variant<std::string, const HeldFrame*>& series,
              const std::map<std::string, const HeldFrame*>& frames,
              const std::vector<std::pair<int, std::string>>& events, CallProgress& progress) {
  Call call{verb, output, options, {}, {frames.begin(), frames.end()}, {}};
  std::visit([&](const auto& source) { call.series = source; }, series);
  for (const auto& [day, name] : events)
    call.events.push_back({std::chrono::local_days{std::chrono::days{day}}, name});
  CallResult result;
  {
    const nb::gil_scoped_release others_may_run;
    result = run_call(call, progress);
  }
  nb::list columns;
  for (std::size_t i = 0; i < result.table.schema.size(); ++i) {
    const auto& [name, type] = result.table.schema[i];
    columns.append(nb::make_tuple(name, to_python(type, std::move(result.table.columns[i]))));
  }
  return nb::make_tuple(columns, result.page, result.ids, result.notes, result.failures);
}

nb::list option_table() {
  using commands::OptionGroup;
  const std::vector arities{"one", "repeated", "list", "none"};
  nb::list rows;
  for (const commands::OptionSpec& option : commands::option_table()) {
    if (option.group == OptionGroup::batch) continue;
    const bool is_shared = option.group == OptionGroup::model ||
                           option.group == OptionGroup::input || option.group == OptionGroup::plan;
    rows.append(nb::make_tuple(option.name, as_argument(option.name, ""), is_shared,
                               arities.at(static_cast<std::size_t>(option.arity)),
                               option.placeholder, option.choices));
  }
  return rows;
}

std::map<std::string, std::variant<std::string, std::size_t>> info() {
  const device::Description machine = device::describe();
  return {{"version", machine.version},
          {"kokkos version", machine.kokkos_version},
          {"backend", machine.backend},
          {"device", machine.device},
          {"threads", static_cast<std::size_t>(machine.threads)},
          {"scratch bytes", machine.scratch_bytes},
          {"instruction set", machine.instruction_set}};
}

int run_command(const std::vector<nb::bytes>& arguments) {
  Texts words;
  for (const nb::bytes& argument : arguments) words.emplace_back(argument.c_str());
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  const nb::gil_scoped_release pyarrow_may_run;
  return commands::run_command_line(static_cast<int>(pointers.size()), pointers.data());
}

void define(nb::module_& module) {
  // A daemon thread may still hold a frame when the interpreter exits, which is no fault.
  nb::set_leak_warnings(false);
  static const nb::handle failure = nb::exception<Error>(module, "Failure");
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*unused*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const MessageError& error) {
      PyErr_SetString(failure.ptr(), error.message.text(python_wording()).c_str());
    }
  });
  parquet::use_library(pyarrow_library());
  module.attr("VERSION") = version();
  module.attr("OPTIONS") = option_table();
  module.attr("NO_OFFSET") = io::no_offset;

  nb::class_<HeldFrame>(module, "Frame")
      .def(nb::init<std::string>())
      .def("set_ids", &HeldFrame::set_ids)
      .def("set_times", &HeldFrame::set_times, nb::arg(), nb::arg(), nb::arg().none())
      .def("set_time_column",
           [](HeldFrame& frame, std::string name) { frame.time_column = std::move(name); })
      .def("set_time_zone", &HeldFrame::set_time_zone)
      .def("add_value", &HeldFrame::add_value)
      .def("add_factor", &HeldFrame::add_factor);
  nb::class_<io::ArrowColumn>(module, "ArrowColumn")
      .def("__init__",
           [](io::ArrowColumn* column, const nb::capsule& stream) {
             new (column) io::ArrowColumn(
                 *static_cast<ArrowArrayStream*>(stream.data("arrow_array_stream")));
           })
      .def("numbers", &view<&io::ArrowColumn::numbers>)
      .def("stamps", &view<&io::ArrowColumn::stamps>)
      .def("codes", [](const io::ArrowColumn& column) {
        io::CellCodes codes = column.codes();
        return nb::make_tuple(to_python(std::move(codes.of_row)),
                              to_python(std::move(codes.first_rows)));
      });
  nb::class_<CallProgress>(module, "Watch")
      .def(nb::init<>())
      .def("share", [](const CallProgress& progress) { return progress.share.load(); })
      .def("cancel", [](CallProgress& progress) { progress.is_cancelled = true; });

  const nb::call_guard<nb::gil_scoped_release> without_gil;
  module.def("run", &run);
  module.def("run_command", &run_command);
  module.def("info", &info, without_gil);
  module.def(
      "prefer_threads", [](int threads) { set_resources({.threads = threads}); }, without_gil);
  module.def("parse_times",
             [](const Texts& cells, const std::string& order, const std::string& name) {
               return to_python(io::parse_times(cells, order, name));
             });
  module.def("read_words", [](const Texts& cells, const std::vector<std::size_t>& counts,
                              const Texts& na, bool forces_words, const std::string& label) {
    if (counts.size() != cells.size()) throw nb::value_error("each cell needs a count");
    io::FactorCells read = io::read_factor_cells(cells, counts, na, forces_words, label);
    return nb::make_tuple(read.words, to_python(std::move(read.indices)), read.note);
  });
  module.def("as_argument", &as_argument);
  module.def("progress_line", &report::progress_line);
}

}  // namespace
}  // namespace emmsp::python

NB_MODULE(_core, module) { emmsp::python::define(module); }
