#include "device/staged_copy.hpp"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <utility>

#include "device/host_memory.hpp"
#include "device/space.hpp"

namespace emmsp::device {
namespace {

// Pinning the buffers takes milliseconds. It is put off until so much has been copied the slow way
// that staging would have saved about that time.
constexpr std::size_t least_bytes_to_pin_for = std::size_t{64} << 20;
constexpr std::size_t least_bytes_to_stage = std::size_t{4} << 20;

using PinnedBytes = Kokkos::View<std::byte*, PinnedMemory>;

std::mutex staging_mutex;
PinnedBytes* staging_buffers = nullptr;  // No View may outlive Kokkos, so its finalizer frees this.

/// The buffer for the chunk that starts at `offset`. Chunks use the two by turns.
std::byte* staging_buffer(std::size_t offset) {
  if (staging_buffers == nullptr) {
    staging_buffers = new PinnedBytes(
        page_aligned<std::byte, PinnedMemory>("emmsp::device::staging_buffers", 2 * staging_bytes));
    Kokkos::push_finalize_hook([] { delete std::exchange(staging_buffers, nullptr); });
  }
  return staging_buffers->data() + offset % (2 * staging_bytes);
}

bool staging_pays(std::size_t bytes) {
  if (!is_gpu || HostThreads().concurrency() == 1 || bytes < least_bytes_to_stage) return false;
  const std::lock_guard lock(staging_mutex);
  static std::size_t bytes_so_far = 0;
  bytes_so_far += bytes;
  return staging_buffers != nullptr || bytes_so_far >= least_bytes_to_pin_for;
}

/// Naming the execution space makes the copy asynchronous.
template <class To, class From>
void begin_copy(std::byte* destination, const std::byte* source, std::size_t bytes) {
  Kokkos::deep_copy(Space(), Kokkos::View<std::byte*, To, Unmanaged>(destination, bytes),
                    Kokkos::View<const std::byte*, From, Unmanaged>(source, bytes));
}

/// Copies with non-temporal stores, which bypass the caches, if the processor has them. A GPU reads
/// data that is still in a core's cache at under half the link's speed.
void copy_past_caches(std::byte* destination, const std::byte* source, std::size_t bytes) {
  std::size_t done = 0;
#if defined(__SSE2__)
  constexpr std::size_t line = 64;
  constexpr std::size_t ahead = 2048;  // The processor's own prefetcher stops at each page's end.
  done = std::min(bytes, -reinterpret_cast<std::uintptr_t>(destination) % line);
  std::memcpy(destination, source, done);
  for (; done + line <= bytes; done += line) {
    __builtin_prefetch(source + std::min(done + ahead, bytes), 0, 2);
    for (std::size_t at = done; at < done + line; at += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(destination + at),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(source + at)));
    }
  }
  _mm_sfence();
#endif
  std::memcpy(destination + done, source + done, bytes - done);
}

void copy_with_host_threads(std::byte* destination, const std::byte* source, std::size_t bytes) {
  constexpr std::size_t piece = std::size_t{64} << 10;
  const Kokkos::RangePolicy<HostThreads> pieces(0, divide_up(bytes, piece));
  Kokkos::parallel_for("emmsp::device::stage", pieces, [=](std::size_t index) {
    const std::size_t offset = index * piece;
    copy_past_caches(destination + offset, source + offset, std::min(+piece, bytes - offset));
  });
  HostThreads().fence();
}

std::size_t chunk_bytes(std::size_t offset, std::size_t total) {
  return std::min(staging_bytes, total - offset);
}

}  // namespace

void staged_upload(std::byte* device_destination, std::span<const std::byte> source) {
  const std::lock_guard lock(staging_mutex);
  for (std::size_t offset = 0; offset < source.size(); offset += staging_bytes) {
    const std::size_t bytes = chunk_bytes(offset, source.size());
    copy_with_host_threads(staging_buffer(offset), source.data() + offset, bytes);
    Space().fence();  // The other buffer, which is filled next, has now been sent.
    begin_copy<Memory, PinnedMemory>(device_destination + offset, staging_buffer(offset), bytes);
  }
  Space().fence();
}

void staged_download(std::span<std::byte> destination, const std::byte* device_source) {
  const std::lock_guard lock(staging_mutex);
  const auto begin_chunk = [&](std::size_t offset) {
    if (offset >= destination.size()) return;
    begin_copy<PinnedMemory, Memory>(staging_buffer(offset), device_source + offset,
                                     chunk_bytes(offset, destination.size()));
  };
  begin_chunk(0);
  for (std::size_t offset = 0; offset < destination.size(); offset += staging_bytes) {
    Space().fence();
    begin_chunk(offset + staging_bytes);
    copy_with_host_threads(destination.data() + offset, staging_buffer(offset),
                           chunk_bytes(offset, destination.size()));
  }
}

void download_bytes(std::span<std::byte> destination, const std::byte* device_source) {
  if (staging_pays(destination.size())) return staged_download(destination, device_source);
  begin_copy<Kokkos::HostSpace, Memory>(destination.data(), device_source, destination.size());
  Space().fence();
}

void upload_bytes(std::byte* device_destination, std::span<const std::byte> source) {
  if (staging_pays(source.size())) return staged_upload(device_destination, source);
  begin_copy<Memory, Kokkos::HostSpace>(device_destination, source.data(), source.size());
  Space().fence();
}

}  // namespace emmsp::device
