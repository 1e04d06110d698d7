#include "src/abi/loaded.hpp"

#include <dlfcn.h>
#include <link.h>

#include <climits>
#include <cstdio>
#include <initializer_list>

namespace hpc::abi {
namespace {

link_map* object_at(const void* address) {
    Dl_info info;
    void* object = nullptr;
    return dladdr1(address, &info, &object, RTLD_DL_LINKMAP) != 0 ? static_cast<link_map*>(object) : nullptr;
}

// The object's own definition, rather than one of its dependencies'. The main program has no name, and gives none.
void* defined_in(const char* path, const char* name) {
    void* handle = *path != '\0' ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    if (handle == nullptr) return nullptr;
    link_map* object = nullptr;
    dlinfo(handle, RTLD_DI_LINKMAP, &object);
    void* address = dlsym(handle, name);
    if (address != nullptr && object_at(address) != object) address = nullptr;
    dlclose(handle);
    return address;
}

// Only copies the path: opening an object inside the callback would take the loader's locks in the wrong order.
bool path_of_object(int index, char (&path)[PATH_MAX]) {
    struct Search {
        int left;
        char* path;
    } search{index, path};
    const auto visit = [](dl_phdr_info* info, std::size_t, void* data) {
        auto& [left, found] = *static_cast<Search*>(data);
        if (left-- > 0) return 0;
        std::snprintf(found, PATH_MAX, "%s", info->dlpi_name);
        return 1;
    };
    return dl_iterate_phdr(visit, &search) != 0;
}

}  // namespace

void* next_definition(const char* name, int& object) {
    for (char path[PATH_MAX]; path_of_object(object++, path);) {
        void* address = defined_in(path, name);
        if (address != nullptr && defined_in(path, "hpcblas_get_version") == nullptr) return address;
    }
    return nullptr;
}

bool is_in_linear_algebra_library(const void* address) {
    const link_map* object = object_at(address);
    if (object == nullptr) return false;
    for (const char* name :
         {"dgemm_", "cblas_dgemm", "dgeqrf_", "dgemm_64_", "dgeqrf_64_", "scipy_dgemm_", "scipy_dgemm_64_"})
        if (defined_in(object->l_name, name) != nullptr) return true;
    return false;
}

}  // namespace hpc::abi
