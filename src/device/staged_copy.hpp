// Fast copies between a GPU and ordinary, pageable host memory. Safe to include without Kokkos.
//
// The driver copies pageable memory through a pinned buffer with one thread, at a fraction of the
// link's speed. Here all the host's threads fill one pinned buffer while the link drains another.
// Every function returns once the copy is complete, and needs Kokkos to be running.
#pragma once

#include <cstddef>
#include <span>

namespace emmsp::device {

/// The size of each of the two pinned buffers, which are allocated on first use and then kept.
inline constexpr std::size_t staging_bytes = std::size_t{8} << 20;

void staged_upload(std::byte* device_destination, std::span<const std::byte> source);
void staged_download(std::span<std::byte> destination, const std::byte* device_source);

/// Copies in the fastest way for the size: staged if that pays, or else plainly.
void upload_bytes(std::byte* device_destination, std::span<const std::byte> source);
void download_bytes(std::span<std::byte> destination, const std::byte* device_source);

template <class T>
void upload(T* device_destination, std::span<const T> source) {
  upload_bytes(reinterpret_cast<std::byte*>(device_destination), std::as_bytes(source));
}

}  // namespace emmsp::device
