emmsp_add_module(fit KERNELS EACH_LEVEL
  SOURCES
    affine.cpp
    bank/bank.cpp bank/gain_table.cpp
    ensemble/combiner.cpp ensemble/finish.cpp ensemble/summary.cpp
    recent/phases.cpp recent/random_walk.cpp
    regression/gram.cpp regression/row_weights.cpp regression/solve.cpp
    ridge/post.cpp ridge/ridge.cpp
  DEPENDS emmsp_device emmsp_kokkos_kernels)
