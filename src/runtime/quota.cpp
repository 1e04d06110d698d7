#include "src/runtime/quota.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "kernels/scalar.hpp"

namespace hpc {
namespace {

constexpr Index no_quota = 1 << 20;
constexpr int path_size = 1024;

template <class Visit>
void for_each_line(const char* folder, const char* name, Visit visit) {
    char path[path_size + 32];
    std::snprintf(path, sizeof path, "%s/%s", folder, name);
    std::FILE* file = std::fopen(path, "re");
    if (file == nullptr) return;
    char* line = nullptr;
    std::size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) visit(line);
    std::free(line);
    std::fclose(file);
}

bool lists_cpu(char* controllers) {
    while (const char* word = strsep(&controllers, ","))
        if (std::strcmp(word, "cpu") == 0) return true;
    return false;
}

Index quota_in(const char* folder) {
    long quota = 0;
    long period = 0;
    for_each_line(folder, "cpu.max", [&](const char* line) { std::sscanf(line, "%ld %ld", &quota, &period); });
    for_each_line(folder, "cpu.cfs_quota_us", [&](const char* line) { quota = std::strtol(line, nullptr, 10); });
    for_each_line(folder, "cpu.cfs_period_us", [&](const char* line) { period = std::strtol(line, nullptr, 10); });
    return quota > 0 && period > 0 ? ceil_div(quota, period) : no_quota;
}

// A mount shows the hierarchy from `root` down. In a container, that is often the process's own group.
Index quota_under_mount(const char* mount, const char* root, const char* group) {
    const std::size_t root_length = std::strcmp(root, "/") == 0 ? 0 : std::strlen(root);
    char folder[path_size];
    std::snprintf(folder, sizeof folder, "%s%s", mount,
                  std::strncmp(group, root, root_length) == 0 ? group + root_length : "");
    Index least = quota_in(folder);
    while (char* slash = std::strrchr(folder + std::strlen(mount), '/')) {
        *slash = '\0';
        least = min(least, quota_in(folder));
    }
    return least;
}

Index quota_of_group(const char* proc, const char* group, bool version2) {
    Index least = no_quota;
    for_each_line(proc, "mountinfo", [&](const char* line) {
        char root[512];
        char mount[512];
        char type[16];
        char options[256];
        const char* tail = std::strstr(line, " - ");
        if (tail == nullptr || std::sscanf(tail, " - %15s %*s %255s", type, options) != 2) return;
        if (std::strcmp(type, version2 ? "cgroup2" : "cgroup") != 0 || !(version2 || lists_cpu(options))) return;
        if (std::sscanf(line, "%*s %*s %*s %511s %511s", root, mount) == 2)
            least = min(least, quota_under_mount(mount, root, group));
    });
    return least;
}

}  // namespace

int cpu_quota(const char* proc) {
    Index least = no_quota;
    for_each_line(proc, "cgroup", [&](char* line) {
        strsep(&line, ":");
        char* controllers = strsep(&line, ":");
        const char* group = strsep(&line, "\n");
        if (group == nullptr) return;
        const bool version2 = *controllers == '\0';
        if (version2 || lists_cpu(controllers)) least = min(least, quota_of_group(proc, group, version2));
    });
    return least == no_quota ? 0 : int(least);
}

}  // namespace hpc
