// The processes of one launch. ranks.cpp is the only file that knows of MPI.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "batch/base/shard.hpp"
#include "batch/cluster/launcher.hpp"
#include "batch/cluster/messages.hpp"

namespace emmsp::batch {

class Ranks {
 public:
  /// Thrown on the other ranks while one throws its own error.
  struct AnotherFailed {};

  /// Starts MPI only under a launcher. Throws Error if this build's MPI cannot join that
  /// launcher's processes, unless `own_shard` gives each of them a part of its own.
  Ranks(const std::optional<Launcher>& launcher, const std::optional<Shard>& own_shard);

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  /// Every rank calls `work`, and gets all the results by rank. If `work` throws on any rank, MPI
  /// is finalized and all ranks throw: the lowest rank that failed throws its own exception, and
  /// the others throw AnotherFailed.
  template <class Work>
  auto gather(const Work& work) {
    std::vector<decltype(work())> results;
    if (size_ == 1) {
      results.push_back(work());
      return results;
    }
    for (const std::string& bytes : gather_bytes([&] { return pack(work()); })) {
      results.push_back(unpack<decltype(work())>(bytes));
    }
    return results;
  }

  /// The same, but only rank 0 calls `work`.
  template <class Work>
  auto from_first(const Work& work) {
    return std::move(gather([&] { return rank_ == 0 ? work() : decltype(work()){}; }).front());
  }

  /// The same two, for work without a result.
  void on_each(const std::function<void()>& work);
  void on_first(const std::function<void()>& work);

  /// Ends MPI. The destructor must not do this, because MPI_Finalize waits for all ranks. A rank
  /// that fails alone has to exit without it, and the launcher then ends the others.
  void finalize();

 private:
  std::vector<std::string> gather_bytes(const std::function<std::string()>& work);

  int rank_ = 0;
  int size_ = 1;
};

}  // namespace emmsp::batch
