#include "src/os/linux/quota.hpp"

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "kernels/scalar.hpp"

namespace hpc::os {
namespace {

constexpr Index no_quota = 1 << 20;

template <class Visit>
void for_each_line(const char* folder, const char* name, Visit visit) {
    char path[PATH_MAX + NAME_MAX];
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

// mountinfo writes a space, a tab, a newline and a backslash as three octal digits after a backslash.
char* unescaped(char* text) {
    char* to = text;
    for (const char* from = text; *from != '\0'; ++to) {
        unsigned code = 0;
        const bool is_escape =
            *from == '\\' && std::strspn(from + 1, "01234567") >= 3 && std::sscanf(from + 1, "%3o", &code) == 1;
        *to = is_escape ? char(code) : *from;
        from += is_escape ? 4 : 1;
    }
    *to = '\0';
    return text;
}

// A mount shows the hierarchy from `root` down. In a container, that is often the process's own group. It tells
// nothing of a group that lies outside it, such as "/../other" in a cgroup namespace.
Index quota_under_mount(const char* mount, const char* root, const char* group) {
    const std::size_t root_length = std::strcmp(root, "/") == 0 ? 0 : std::strlen(root);
    if (std::strncmp(group, root, root_length) != 0) return no_quota;
    const char* below = group + root_length;
    if ((*below != '\0' && *below != '/') || std::strcmp(below, "/..") == 0 || std::strncmp(below, "/../", 4) == 0)
        return no_quota;
    char folder[PATH_MAX];
    if (std::snprintf(folder, sizeof folder, "%s%s", mount, below) >= PATH_MAX) return no_quota;
    Index least = quota_in(folder);
    while (char* slash = std::strrchr(folder + std::strlen(mount), '/')) {
        *slash = '\0';
        least = min(least, quota_in(folder));
    }
    return least;
}

Index quota_of_group(const char* proc, const char* group, bool version2) {
    Index least = no_quota;
    for_each_line(proc, "mountinfo", [&](char* line) {
        char* tail = std::strstr(line, " - ");
        if (tail == nullptr) return;
        const auto field_after = [](char*& text, int skipped) {
            while (skipped-- > 0) strsep(&text, " ");
            return strsep(&text, " \n");
        };
        const char* type = field_after(tail, 2);
        char* options = field_after(tail, 1);
        char* root = field_after(line, 3);
        char* mount = field_after(line, 0);
        if (options == nullptr || mount == nullptr || std::strcmp(type, version2 ? "cgroup2" : "cgroup") != 0) return;
        if (version2 || lists_cpu(options))
            least = min(least, quota_under_mount(unescaped(mount), unescaped(root), group));
    });
    return least;
}

}  // namespace

int cgroup_quota(const char* proc) {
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

}  // namespace hpc::os
