#pragma once

namespace emmsp {

/// The ways to search a series for similar windows. All give the same result. Tests and benchmarks
/// name one, which is then used for every request that it can serve.
enum class ScanKind { cheapest, direct, tiled, diagonal, nested, cycles };

}  // namespace emmsp
