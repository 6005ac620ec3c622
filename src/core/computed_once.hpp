// A constant that is computed on first use.
#pragma once

#include <atomic>
#include <memory>

namespace emmsp {

/// What `compute()` returns. A static's own guard would stay locked for ever in a child that is
/// forked while it is held. So threads that come at the same time each compute it, and one wins.
template <auto compute>
const auto& computed_once() {
  using Value = decltype(compute());
  static constinit std::atomic<const Value*> kept = nullptr;
  if (kept == nullptr) {
    auto own = std::make_unique<const Value>(compute());
    const Value* none = nullptr;
    if (kept.compare_exchange_strong(none, own.get())) return *own.release();
  }
  return *kept.load();
}

}  // namespace emmsp
