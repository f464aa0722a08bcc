#include "base/machine.hpp"

#include <gmock/gmock.h>

#include "base/control_groups.hpp"
#include "base/counting.hpp"
#include "support/program.hpp"
#include "tway/ranks.hpp"

namespace tway::testing {
namespace {

constexpr std::uint64_t kMegabyte = 1 << 20;

class ControlGroups : public ::testing::Test {
 protected:
  ControlGroups() { root.write("proc/meminfo", "MemTotal: 9 kB\nMemAvailable: 8388608 kB\n"); }
  void write(const std::string& file, const std::string& text) const {
    root.write("sys/fs/cgroup/" + file, text + "\n");
  }
  static std::string megabytes(std::uint64_t count) { return std::to_string(count * kMegabyte); }

  const Workspace root;
};

TEST_F(ControlGroups, TheWholeFileCacheIsFreeAndAQuotaAboveCounts) {
  root.write("proc/self/cgroup", "0::/jobs/ours\n");
  write("jobs/ours/memory.max", megabytes(2048));
  write("jobs/ours/memory.current", megabytes(2040));
  write("jobs/ours/memory.stat",
        "anon 1\ninactive_file " + megabytes(10) + "\nactive_file " + megabytes(2010));
  write("jobs/ours/cpu.max", "max 100000");
  write("jobs/memory.max", "max");
  write("jobs/cpu.max", "250000 100000");
  EXPECT_EQ(base::free_memory(root.path()), 2028 * kMegabyte);
  EXPECT_EQ(base::cpu_quota(root.path()), 3U);
}

TEST_F(ControlGroups, OfVersionOneAreReadToo) {
  root.write("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/ours\n3:memory:/ours\n");
  write("memory/ours/memory.limit_in_bytes", megabytes(100));
  write("memory/ours/memory.usage_in_bytes", megabytes(90));
  write("memory/ours/memory.stat", "active_file 1\ntotal_active_file " + megabytes(60));
  write("cpu/cpu.cfs_quota_us", "-1");
  write("cpu/ours/cpu.cfs_quota_us", "50000");
  write("cpu/ours/cpu.cfs_period_us", "100000");
  EXPECT_EQ(base::free_memory(root.path()), 70 * kMegabyte);
  EXPECT_EQ(base::cpu_quota(root.path()), 1U);
}

TEST_F(ControlGroups, WithoutAnyTheMachineIsTheLimit) {
  EXPECT_EQ(base::free_memory(root.path()), 8192 * kMegabyte);
  EXPECT_EQ(base::cpu_quota(root.path()), base::kTooMany);
}

TEST(Allocation, RanksDivideOnlyTheProcessorsThatTheyShare) {
  const std::vector<std::vector<int>> bound{{4, 5}, {6, 7}};
  const std::vector<std::vector<int>> unbound{{4, 5}, {4, 5}};
  const int most = static_cast<int>(std::min<std::uint64_t>(base::cpu_quota() / 2, thread_count()));
  EXPECT_EQ(divide_machine(bound, 1).threads, std::clamp(most, 1, 2));
  EXPECT_EQ(divide_machine(unbound, 1).threads, 1);
  EXPECT_NEAR(
      static_cast<double>(divide_machine(bound, 0).memory) / static_cast<double>(host_memory()),
      0.5, 0.2);
  EXPECT_THROW(divide_machine(bound, 2), InputError);
}

TEST(Placement, RanksTakeTurnsOverTheGpusThatTheyMaySee) {
  EXPECT_EQ(gpu_for_rank(5, std::nullopt, 4), "1");
  EXPECT_EQ(gpu_for_rank(1, "2,GPU-f0", 4), "GPU-f0");
  EXPECT_EQ(gpu_for_rank(3, "2", 4), "2");
  EXPECT_EQ(gpu_for_rank(0, "", 4), std::nullopt);
  EXPECT_EQ(gpu_for_rank(0, std::nullopt, 0), std::nullopt);
}

}  // namespace
}  // namespace tway::testing
