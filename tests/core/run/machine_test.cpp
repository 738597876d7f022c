#include <gmock/gmock.h>

#include "core/io/storage/scratch.h"
#include "kernels/runtime/device_choice.h"
#include "kernels/runtime/host_memory.h"
#include "tests/support/files.h"

namespace diptych::test {
namespace {

using testing::ElementsAre;

std::size_t limitGiven(const std::map<std::string, std::string>& files) {
  const TemporaryFolder root;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    writeFile(root / name, text);
  }
  return detail::controlGroupLimitBytes(root.path());
}

TEST(HostMemory, IsTheTightestLimitOnTheWayToTheJobsGroup) {
  EXPECT_EQ(limitGiven({{"proc/self/cgroup", "0::/slurm/job:7/task\n"},
                        {"sys/fs/cgroup/slurm/memory.max", "9000\n"},
                        {"sys/fs/cgroup/slurm/job:7/memory.max", "4000\n"},
                        {"sys/fs/cgroup/slurm/job:7/task/memory.max", "max\n"},
                        {"sys/fs/cgroup/slurm/other/memory.max", "1000\n"}}),
            4000);
  EXPECT_EQ(limitGiven({{"proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/job\n0::/\n"},
                        {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
                        {"sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1000\n"},
                        {"sys/fs/cgroup/memory/job/memory.limit_in_bytes", "3000\n"}}),
            3000);
  EXPECT_EQ(limitGiven({{"proc/self/cgroup", "0::/docker/unseen\n"}, {"sys/fs/cgroup/memory.max", "2000\n"}}), 2000);
  EXPECT_EQ(limitGiven({}), SIZE_MAX);
  EXPECT_EQ(fileBudget(0), fileBudget(freeMemoryBytes({}) / 2));
}

TEST(DeviceChoice, PassesOverGpusThatCannotTakeWork) {
  const DeviceList list{{{{0}, "Large"}, {{1}, "Middle"}, {{2}, "Small"}, describeCpu()}};
  std::vector<int> started;
  const auto firstIsFull = [&](Device gpu) {
    started.push_back(gpu.cudaIndex);
    return gpu.cudaIndex == 0 ? "its memory is full" : "";
  };
  const detail::DeviceChoice one = detail::usableDevices(list, 1, firstIsFull);
  EXPECT_THAT(one.devices, ElementsAre(Device{1}));
  EXPECT_THAT(one.warnings, ElementsAre("cuda:0 (Large) is passed over: its memory is full."));
  EXPECT_THAT(started, ElementsAre(0, 1));
  EXPECT_THAT(detail::usableDevices(list, 9, firstIsFull).devices, ElementsAre(Device{1}, Device{2}));

  const detail::DeviceChoice none = detail::usableDevices(list, 1, [](Device) { return "it is busy"; });
  EXPECT_THAT(none.devices, ElementsAre(Device{}));
  EXPECT_EQ(none.warnings.size(), 3);
}

}  // namespace
}  // namespace diptych::test
