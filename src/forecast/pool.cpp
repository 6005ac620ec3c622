// emmsp::learn_pool: the sample of a table's series that effects are learnt from.
#include <numeric>

#include "emmsp/emmsp.hpp"

namespace emmsp {

class Pool {};

std::vector<std::size_t> pool_sample(std::span<const Series> series) {
  std::vector<std::size_t> sample(series.size());
  std::iota(sample.begin(), sample.end(), 0);
  return sample;
}

std::shared_ptr<const Pool> learn_pool(std::span<const Series> /*series*/,
                                       const Options& /*options*/) {
  return std::make_shared<Pool>();
}

}  // namespace emmsp
