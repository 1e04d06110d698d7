#include <dlfcn.h>

#include <atomic>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "src/os/linux/elf.hpp"
#include "src/os/posix/extensions.hpp"

namespace hpc::os {
namespace {

const char* file_name(const char* path) {
    const char* slash = std::strrchr(path, '/');
    return slash != nullptr ? slash + 1 : path;
}

// Beside the real file of this library, whatever link it was loaded through and wherever the program has moved since.
void* open_beside_us(const char* file) {
    const char* own = object_at(reinterpret_cast<void*>(open_beside_us)).path;
    char link[PATH_MAX] = ".";
    char path[PATH_MAX];
    dlinfo(dlopen(own, RTLD_LAZY | RTLD_NOLOAD), RTLD_DI_ORIGIN, link);
    std::snprintf(link + std::strlen(link), sizeof link - std::strlen(link), "/%s", file_name(own));
    if (realpath(link, path) == nullptr) std::strcpy(path, link);  // NOLINT: they have one size
    const std::size_t folder = file_name(path) - path;
    std::snprintf(path + folder, PATH_MAX - folder, "%s", file);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

}  // namespace

void* definition_beside_us(const char* file, const char* name, const char*& cause) {
    const InLoader marked;
    static constinit std::atomic<void*> library = nullptr;
    if (library == nullptr) library = open_beside_us(file);
    void* found = library != nullptr ? dlsym(library, name) : nullptr;
    // dlsym also searches the libraries that the file needs, and so may lead back to this one.
    if (found != nullptr && std::strcmp(file_name(object_at(found).path), file) == 0) return found;
    cause = dlerror();
    return nullptr;
}

}  // namespace hpc::os
