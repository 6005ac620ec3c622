#pragma once

namespace emmsp {

/// How candidates are nominated. Every scan gives the same result; tests and benchmarks name one,
/// and it is then used for the requests that it can serve.
enum class Scan { cheapest, direct, tiled, diagonal, nested };

}  // namespace emmsp
