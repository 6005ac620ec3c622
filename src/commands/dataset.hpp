// A file that has been read, in the form that the library's calls take.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "commands/owned_factor.hpp"
#include "commands/settings.hpp"
#include "emmsp/results.hpp"
#include "io/read.hpp"

namespace emmsp::commands {

/// Whether a command goes past the series' ends, and so needs the factors' coming values.
enum class Reach { history, future };

/// Whether the series of an input learn from each other. Only the ensembles do.
bool uses_pool(const Settings& settings);

/// The ascending positions of the series that an input's pool chooses its sample from. The hashes
/// of the ids alone decide, so a batch's worker knows which to read besides its own.
std::vector<std::size_t> pool_candidates(std::span<const std::uint64_t> id_hashes);

class Dataset {
 public:
  /// `rename` changes an id as it is shown. The pool keeps the input's own.
  Dataset(io::Data data, const Settings& settings, Reach reach = Reach::future,
          const std::function<void(std::string&)>& rename = {});
  Dataset(const Dataset&) = delete;
  Dataset& operator=(const Dataset&) = delete;

  [[nodiscard]] const io::Data& file() const { return data_; }
  [[nodiscard]] std::size_t size() const { return series_.size(); }
  [[nodiscard]] const grid::TimedSeries& source(std::size_t i) const { return data_.series[i]; }

  /// One for each series of the file. One that could not be read has no values.
  [[nodiscard]] std::span<const Series> series() const { return series_; }

  /// With totals, a series that has ended is 0 from then on, and one that is itself a total has no
  /// rows. Neither has values in series().
  enum class Role : char { forecast, ended, input_total };
  [[nodiscard]] Role role(std::size_t i) const { return roles_[i]; }

  /// The parts of a series' id. Empty unless Settings::needs_survey().
  [[nodiscard]] std::span<const std::string> key(std::size_t i) const {
    return keys_.empty() ? std::span<const std::string>() : keys_[i];
  }

  /// Why the reader or else the model gave up on a series; empty if neither did. It names a
  /// file only if that is another one, such as that of --future.
  [[nodiscard]] Message error(std::size_t i, const Outcome& outcome) const;

  /// What the reader and the model did to a series, naming neither it nor the file.
  [[nodiscard]] std::vector<Message> notes(std::size_t i, const Outcome& outcome) const;

  /// How the user names options.
  [[nodiscard]] const Wording& wording() const { return wording_; }

 private:
  io::Data data_;
  Wording wording_;
  std::map<std::pair<calendar::Frequency::Unit, std::int64_t>, std::string> frequency_texts_;
  std::vector<Series> series_;
  std::vector<Role> roles_;
  std::vector<std::vector<std::string>> keys_;
  std::optional<Settings> settings_;  ///< Kept if a series may have vintages.
  /// The factors of each series that --future or a change of the clocks has continued.
  std::deque<OwnedFactor> continued_factors_;
  std::deque<std::string> own_ids_;  ///< Kept if the series are renamed.
  std::vector<Series> pool_sample_;  ///< The pool refers to these.

  void add_factors(std::size_t i);
  void look_ahead(std::size_t i, const Settings& settings, Reach reach);
  void continue_factors(std::size_t i, const Settings& settings, int points, bool is_behind);
  void end_series(std::size_t i);
  void share_pool();
};

/// The `ds` text of a position.
std::string time_text(const grid::TimedSeries& series, std::size_t position);

/// By default as --period takes them: "24,168" or "none".
std::string periods_text(const std::vector<int>& periods, const char* separator = ",");

}  // namespace emmsp::commands
