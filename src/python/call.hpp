// What every call from Python does around its own work. commands::Run is its like for files.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "commands/dataset.hpp"
#include "commands/note_tally.hpp"
#include "python/frame.hpp"
#include "python/request.hpp"

namespace emmsp::python {

struct Inputs {
  std::variant<std::string, const Frame*> series;  ///< A path, or a frame.
  const Frame* future = nullptr;
  std::vector<Event> events;
};

/// Lets another thread follow a call, and end it at its next report of progress.
struct Watch {
  std::atomic<double> share = 0;
  std::atomic<bool> is_cancelled = false;
};

/// What a call needs of its series.
struct Purpose {
  commands::Reach reach = commands::Reach::future;
  bool runs_model = true;
  bool shows_reading = false;  ///< It lists the facts, and a page what came after the cutoff.
};

/// The naive models never start Kokkos, so they need no GPU.
inline bool uses_kernels(const Options& options) {
  return options.model != Model::naive && options.model != Model::seasonal_naive;
}

class Call {
 public:
  /// Puts the series on their grids.
  Call(Request request, const Inputs& inputs, Purpose purpose, Watch& watch);

  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] const Options& options() const { return request_.settings.options; }
  [[nodiscard]] const commands::Dataset& dataset() const { return *dataset_; }
  [[nodiscard]] const Threads& threads() const { return threads_; }

  /// The user's options, reporting their progress as that from `begin` to `end` of the whole call.
  [[nodiscard]] Options options_for(double begin, double end) const;

  using Work = std::function<void(std::size_t first, std::span<const Series>, const Options&)>;

  /// Calls `work` on one slice of the series after another, so that few results wait to be copied.
  /// The slices are the first `share` of the call.
  void for_slices(const Work& work, double share = 1) const;

  /// Keeps a series' notes and its error, and returns whether it succeeded. Throws Error if it is
  /// the only one, if all have now failed, or if the user asked to stop at a failure.
  bool review(std::size_t i, const Outcome& outcome);

  /// The same for the series from `first` on.
  void review(std::size_t first, const PanelForecast& forecasts);

  /// One for each kind, unless the user asked for all.
  [[nodiscard]] std::vector<std::string> notes() const;

  /// One message about all the series that failed. Empty if none did.
  [[nodiscard]] std::string failures() const;

 private:
  void claim_resources();
  void add_side_inputs(const Inputs& inputs);
  [[nodiscard]] io::Data load(const Inputs& inputs) const;
  void report_progress(double share) const;

  Request request_;
  Purpose purpose_;
  Watch& watch_;
  Threads threads_;
  std::optional<commands::Dataset> dataset_;
  std::vector<std::string> notes_;
  commands::NoteTally tallied_notes_;
  std::vector<std::string> errors_;
  commands::NoteTally tallied_errors_;
  std::size_t failures_ = 0;
};

}  // namespace emmsp::python
