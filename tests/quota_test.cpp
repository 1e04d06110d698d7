// Linux's cgroup quotas.
#include "src/os/linux/quota.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace hpc::os {
namespace {

class Quota : public testing::Test {
protected:
    ~Quota() override { std::filesystem::remove_all(root); }
    void write(const std::string& name, const std::string& text) const {
        std::filesystem::create_directories(std::filesystem::path(root + "/" + name).parent_path());
        std::ofstream(root + "/" + name) << text;
    }

    const std::string root = testing::TempDir() + "hpcblas-quota-" + std::to_string(getpid());
};

TEST_F(Quota, Version2TakesTheLeastOfTheAncestors) {
    EXPECT_EQ(cgroup_quota(root.c_str()), 0);
    write("cgroup", "0::/pod/app\n");
    write("mountinfo",
          "1 0 8:1 / / rw - ext4 /dev/sda rw\n2 1 0:2 / " + root + "/v2 rw shared:4 - cgroup2 cgroup2 rw\n");
    write("v2/pod/app/cpu.max", "max 100000\n");
    EXPECT_EQ(cgroup_quota(root.c_str()), 0);
    write("v2/pod/app/cpu.max", "650000 100000\n");
    EXPECT_EQ(cgroup_quota(root.c_str()), 7);
    write("v2/pod/cpu.max", "150000 50000\n");
    EXPECT_EQ(cgroup_quota(root.c_str()), 3);
}

TEST_F(Quota, Version1IsFoundUnderAContainersMount) {
    write("cgroup", "5:cpuset:/other\n4:cpuacct,cpu:/docker/abc\n");
    write("mountinfo", "2 1 0:2 /docker/abc " + root + "/cpu rw - cgroup cgroup rw,cpuacct,cpu\n");
    write("cpu/cpu.cfs_period_us", "100000\n");
    write("cpu/cpu.cfs_quota_us", "-1\n");
    EXPECT_EQ(cgroup_quota(root.c_str()), 0);
    write("cpu/cpu.cfs_quota_us", "50000\n");
    EXPECT_EQ(cgroup_quota(root.c_str()), 1);
}

TEST_F(Quota, AMountTellsNothingOfAGroupOutsideItsRoot) {
    write("mountinfo", "2 1 0:2 /pod " + root + "/v2 rw - cgroup2 cgroup2 rw\n");
    write("v2/cpu.max", "100000 100000\n");
    write("v2-two/cpu.max", "200000 100000\n");
    for (const char* group : {"/other", "/pod-two", "/pod/../v2-two"}) {
        write("cgroup", std::string("0::") + group + "\n");
        EXPECT_EQ(cgroup_quota(root.c_str()), 0) << group;
    }
}

TEST_F(Quota, EscapesInMountinfoAreDecoded) {
    write("cgroup", "0::/a\\x2db/app\n");
    write("mountinfo", "2 1 0:2 /a\\134x2db " + root + "/v\\0402 rw - cgroup2 cgroup2 rw\n");
    write("v 2/app/cpu.max", "300000 100000\n");
    EXPECT_EQ(cgroup_quota(root.c_str()), 3);
}

}  // namespace
}  // namespace hpc::os
