// POSIX can tell which object an address is in, but cannot list objects, nor look inside one without opening it.
#include <dlfcn.h>

#include "src/os/posix/extensions.hpp"

namespace hpc::os {

const bool programs_displace_nothing = false;

// Only its start is known, so it has the size 1.
LoadedObject object_at(const void* address) {
    const InLoader marked;
    Dl_info info{};
    if (dladdr(address, &info) == 0) return {};
    return {.path = info.dli_fname, .begin = std::bit_cast<std::uintptr_t>(info.dli_fbase), .size = 1};
}

// It is seen only if it is the first definition in the global scope, or the one after ours.
void* LoadedObject::defined(const char* name) const {
    const InLoader marked;
    for (void* scope : {static_cast<void*>(RTLD_DEFAULT), RTLD_NEXT}) {
        void* const address = dlsym(scope, name);
        if (address == nullptr) dlerror();  // that is no error of the host's
        else if (object_at(address).begin == begin) return address;
    }
    return nullptr;
}

void* LoadedObject::found_from(const char* name) const { return defined(name); }
void for_each_object(bool (* /*visit*/)(const LoadedObject&, void*), void* /*context*/) {}
std::uint64_t changes_of_objects() { return 0; }

}  // namespace hpc::os
