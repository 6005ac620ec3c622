// A host program that starts and stops Kokkos itself, and runs kernels around its calls to emmsp.
#include <Kokkos_Core.hpp>
#include <cmath>
#include <emmsp/emmsp.hpp>

namespace {

bool own_kernel_works() {
  int sum = 0;
  Kokkos::parallel_reduce(
      "host::sum", 100, KOKKOS_LAMBDA(int i, int& partial) { partial += i; }, sum);
  return sum == 4950;
}

bool forecast_works() {
  std::vector<double> values(200);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(i % 10);
  const emmsp::Series series{.values = values, .periods = std::vector{10}};
  return std::abs(emmsp::forecast(series, {.model = emmsp::Model::classic}).values.at(3) - 3) <
         1e-9;
}

bool errors_cross_the_boundary() {
  try {
    emmsp::validate({.horizon = -1});
  } catch (const emmsp::Error& error) {
    return error.kind() == emmsp::Error::Kind::usage;
  }
  return false;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const bool all_work =
      own_kernel_works() && forecast_works() && own_kernel_works() && errors_cross_the_boundary();
  return all_work ? 0 : 1;
}
