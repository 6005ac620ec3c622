find_package(nlohmann_json REQUIRED)

emmsp_add_module(batch
  SOURCES batch.cpp worker.cpp base/log.cpp base/shard.cpp
          cluster/array.cpp cluster/launcher.cpp cluster/placement.cpp cluster/ranks.cpp
          cluster/stop.cpp
          plan/catalog.cpp plan/ids.cpp plan/inputs.cpp plan/partition.cpp plan/unchanged.cpp
          store/figures.cpp store/folder.cpp store/journal.cpp store/journal_index.cpp store/manifest.cpp
          store/merge.cpp store/replacement.cpp store/results.cpp
  DEPENDS emmsp_plan emmsp_io emmsp_device emmsp_forecast emmsp_report emmsp_commands fmt::fmt
          nlohmann_json::nlohmann_json)
# The manifest is small, and optimising nlohmann/json fully would double this module's build time.
set_source_files_properties(store/manifest.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(store/manifest.cpp cluster/ranks.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(MPI_CXX_SKIP_MPICXX ON)
if(NOT DEFINED EMMSP_USE_MPI OR EMMSP_USE_MPI STREQUAL AUTO)
  find_package(MPI 3 COMPONENTS CXX)
elseif(EMMSP_USE_MPI)
  find_package(MPI 3 REQUIRED COMPONENTS CXX)
endif()
set(EMMSP_USE_MPI AUTO CACHE STRING "Divide a batch over MPI ranks: ON, OFF, or AUTO if MPI is found")
set_property(CACHE EMMSP_USE_MPI PROPERTY STRINGS AUTO ON OFF)
if(MPI_CXX_FOUND)
  target_link_libraries(emmsp_batch PRIVATE MPI::MPI_CXX)
  set_source_files_properties(cluster/ranks.cpp PROPERTIES COMPILE_DEFINITIONS EMMSP_HAS_MPI)
  set_target_properties(emmsp_batch PROPERTIES EMMSP_MPIEXEC "${MPIEXEC_EXECUTABLE}")
endif()
