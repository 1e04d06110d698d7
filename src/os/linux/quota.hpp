#pragma once

namespace hpc::os {

// The CPUs that this process's cgroups (v1 or v2) and their ancestors allow, rounded up, or 0 if there is no quota.
// `proc` is the folder that holds the files "cgroup" and "mountinfo".
int cgroup_quota(const char* proc);

}  // namespace hpc::os
