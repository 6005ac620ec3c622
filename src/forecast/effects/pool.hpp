// emmsp::Pool: a sample of a table's series, and the fits that have been learnt from it. Series
// teach each other only if they have the same step and the same factors, which makes a stratum.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "forecast/series/input.hpp"

namespace emmsp::forecasting {

class PoolFit;
class Regressions;
class Stratum;

/// A stratum's values up to a time. Equal cuts give the same fit.
struct PoolCut {
  const Stratum* stratum = nullptr;  ///< Null for a series that stands alone.
  std::int64_t time = 0;

  bool operator==(const PoolCut&) const = default;

  /// Null if the cut has too few series. It learns the fit unless an earlier call has.
  [[nodiscard]] std::shared_ptr<const PoolFit> fit(Regressions& regressions) const;
};

}  // namespace emmsp::forecasting

class emmsp::Pool {
 public:
  explicit Pool(std::span<const Series> series);

  /// The same pool for series that end at past origins: it gives none of them a later value.
  [[nodiscard]] std::shared_ptr<const Pool> for_past_origins() const;

  /// Null if no series of the pool is like this one, or they have nothing to teach.
  [[nodiscard]] const forecasting::Stratum* stratum_of(const forecasting::Input& input,
                                                       bool has_holidays) const;

  /// A forecast may learn from all of the table, even if its own series ends sooner. One from a
  /// past origin learns only from the values before that.
  [[nodiscard]] forecasting::PoolCut cut_at(const forecasting::Stratum& stratum,
                                            const forecasting::Input& input, int origin,
                                            bool is_past) const;

 private:
  struct Strata;
  std::shared_ptr<const Strata> strata_;
  bool serves_past_origins_ = false;
};
