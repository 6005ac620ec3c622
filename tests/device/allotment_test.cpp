#include "device/allotment.hpp"

#include <cstdlib>
#include <map>

#include "support/catch.hpp"
#include "support/sandbox.hpp"

namespace emmsp::device {
namespace {

using Texts = std::map<std::string, std::string>;

/// `files` lie under /sys/fs/cgroup.
int quota_with(const std::string& groups, const Texts& files) {
  const test::Sandbox root;
  const auto write = [&](const std::filesystem::path& name, const std::string& text) {
    std::filesystem::create_directories(root.path(name.parent_path()));
    root.write(name, text + "\n");
  };
  write("proc/self/cgroup", groups);
  for (const auto& [name, text] : files) write("sys/fs/cgroup/" + name, text);
  return cpus_in_quota(root.path(""));
}

TEST_CASE("the tightest quota of a cgroup and its ancestors counts") {
  CHECK(quota_with("0::/", {{"cpu.max", "150000 100000"}}) == 2);
  CHECK(quota_with("0::/", {{"cpu.max", "max 100000"}}) == 0);
  CHECK(quota_with("0::/a/b:c", {{"a/b:c/cpu.max", "300000 100000"}}) == 3);
  CHECK(quota_with("0::/a/b/c", {{"cpu.max", "800000 100000"},
                                 {"a/cpu.max", "200000 50000"},
                                 {"a/b/cpu.max", "600000 100000"},
                                 {"a/b/c/cpu.max", "max 100000"},
                                 {"other/cpu.max", "100000 100000"}}) == 4);
}

TEST_CASE("a version 1 quota is read from the cpu controller's group") {
  const std::string groups = "5:cpuset:/other\n4:cpu,cpuacct:/job/step\n0::/";
  const auto files = [](const std::string& folder, const char* quota) {
    return Texts{{folder + "/cpu.cfs_quota_us", quota}, {folder + "/cpu.cfs_period_us", "100000"}};
  };
  CHECK(quota_with(groups, files("cpu/job/step", "250000")) == 3);
  CHECK(quota_with(groups, files("cpu/job", "200000")) == 2);
  CHECK(quota_with(groups, files("cpu", "50000")) == 1);  // As a container sees its own.
  CHECK(quota_with(groups, files("cpu/job", "-1")) == 0);
  CHECK(quota_with(groups, files("cpu/other", "100000")) == 0);
}

int gpu_with(const Texts& variables, const StartOptions& resources = {}) {
  for (const auto& [name, value] : variables) ::setenv(name.c_str(), value.c_str(), 1);
  const int gpu = allotted_gpu(resources, 4);
  for (const auto& [name, value] : variables) ::unsetenv(name.c_str());
  return gpu;
}

TEST_CASE("a process takes the GPU of its local rank, under any launcher") {
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
                           "MPI_LOCALRANKID", "PMI_LOCAL_RANK", "SLURM_LOCALID"}) {
    CHECK(gpu_with({{name, "6"}}) == 2);
  }
  CHECK(gpu_with({{"SLURM_LOCALID", "1"}, {"OMPI_COMM_WORLD_LOCAL_RANK", "0"}}) == 0);
  CHECK(gpu_with({{"SLURM_LOCALID", "-3"}}) == 0);

  StartOptions resources;
  resources.local_rank = 3;
  resources.sharing.node = 4;
  CHECK(gpu_with({{"SLURM_LOCALID", "1"}}, resources) == 3);
  resources.device = 2;
  CHECK(gpu_with({{"SLURM_LOCALID", "1"}}, resources) == 2);
}

}  // namespace
}  // namespace emmsp::device
