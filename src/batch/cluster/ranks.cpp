#include "batch/cluster/ranks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <limits>
#include <thread>

#include "batch/cluster/stop.hpp"
#include "emmsp/error.hpp"

#if defined(EMMSP_HAS_MPI)
#include <mpi.h>
#endif

namespace emmsp::batch {
namespace {

struct World {
  int rank = 0;
  int size = 1;
};

#if defined(EMMSP_HAS_MPI)

void end_mpi() {
  keeping_signal_handlers([] { MPI_Finalize(); });
}

World start_mpi() {
  int provided = 0;
  keeping_signal_handlers(
      [&] { MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided); });
  World world;
  MPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &world.size);
  if (world.size == 1) end_mpi();
  return world;
}

std::string mismatch() {
  std::string name(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
  int length = 0;
  MPI_Get_library_version(name.data(), &length);
  name.resize(name.find_first_of(std::string_view(",\n\0", 3)));
  return fmt::format("its MPI ({}) cannot join them. Use that MPI's mpirun or srun --mpi=pmix",
                     name);
}

std::vector<std::string> exchange_bytes(const std::string& own, int ranks) {
  const long own_size = std::ssize(own);
  std::vector<long> sizes(ranks);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallgather(&own_size, 1, MPI_LONG, sizes.data(), 1, MPI_LONG, MPI_COMM_WORLD, &request);
  // A blocking call would spin for as long as another rank reads a large file.
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  std::vector<int> starts;
  long total = 0;
  for (const long size : sizes) {
    starts.push_back(static_cast<int>(total));
    total += size;
  }
  if (total > std::numeric_limits<int>::max()) {
    throw Error(Error::Kind::data, "the list of series is over 2 GiB. Make several batches.");
  }
  const std::vector<int> counts(sizes.begin(), sizes.end());
  std::string all(total, '\0');
  MPI_Allgatherv(own.data(), static_cast<int>(own_size), MPI_BYTE, all.data(), counts.data(),
                 starts.data(), MPI_BYTE, MPI_COMM_WORLD);
  std::vector<std::string> messages(ranks);
  for (int i = 0; i < ranks; ++i) messages[i] = all.substr(starts[i], counts[i]);
  return messages;
}

#else

World start_mpi() { return {}; }
void end_mpi() {}
std::string mismatch() { return "it was built without MPI. Configure with -DEMMSP_USE_MPI=ON"; }
std::vector<std::string> exchange_bytes(const std::string& own, int /*ranks*/) { return {own}; }

#endif

}  // namespace

Ranks::Ranks(const std::optional<Launcher>& launcher, const std::optional<Shard>& own_shard) {
  if (!launcher) return;
  const World world = launcher->serves_mpi ? start_mpi() : World{};
  rank_ = world.rank;
  size_ = world.size;
  const int launched = launcher->size.value_or(launcher->rank + 1);
  if (size_ > 1 || launched == 1) return;
  if (own_shard && own_shard->count >= launched && own_shard->index % launched == launcher->rank) {
    return;
  }
  throw Error(Error::Kind::usage,
              fmt::format("{} started several copies of emmsp, but {}, or give each copy its own "
                          "--shard I/N.",
                          launcher->name, mismatch()));
}

void Ranks::on_each(const std::function<void()>& work) {
  gather([&] {
    work();
    return true;
  });
}

void Ranks::on_first(const std::function<void()>& work) {
  on_each([&] {
    if (rank_ == 0) work();
  });
}

void Ranks::finalize() {
  if (size_ > 1) end_mpi();
}

std::vector<std::string> Ranks::gather_bytes(const std::function<std::string()>& work) {
  std::string own;  // No packed value is empty, so an empty message tells the others of a failure.
  std::exception_ptr failure;
  try {
    own = work();
  } catch (...) {
    failure = std::current_exception();
  }
  std::vector<std::string> all = exchange_bytes(own, size_);
  const auto failed = std::find(all.begin(), all.end(), "");
  if (failed == all.end()) return all;
  finalize();
  if (failed - all.begin() == rank_) std::rethrow_exception(failure);
  throw AnotherFailed();
}

}  // namespace emmsp::batch
