#include "src/runtime/loaded.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <span>

namespace hpc {
namespace {

constinit std::atomic<int> threads_in_loader = 0;

// Until visit returns true. It must open nothing, or the loader's locks would be taken in the wrong order.
template <class Visit>
bool visit_objects(Visit visit) {
    const InLoader marked;
    const auto each = [](dl_phdr_info* info, std::size_t, void* data) {
        return int{(*static_cast<Visit*>(data))(*info)};
    };
    return dl_iterate_phdr(each, &visit) != 0;
}

std::span<const ElfW(Phdr)> segments_of(const dl_phdr_info& info) { return {info.dlpi_phdr, info.dlpi_phnum}; }

bool needs_hpcblas(const dl_phdr_info& info, const ElfW(Phdr) & dynamic) {
    // NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers
    const auto* entries = reinterpret_cast<const ElfW(Dyn)*>(info.dlpi_addr + dynamic.p_vaddr);
    ElfW(Addr) strings = 0;
    for (const auto* entry = entries; entry->d_tag != DT_NULL; ++entry)
        if (entry->d_tag == DT_STRTAB) strings = entry->d_un.d_ptr;
    if (strings < info.dlpi_addr) strings += info.dlpi_addr;  // the loader relocates only a writable section
    for (const auto* entry = entries; entry->d_tag != DT_NULL; ++entry)
        if (entry->d_tag == DT_NEEDED &&
            std::strstr(reinterpret_cast<const char*>(strings + entry->d_un.d_val), "libhpcblas") != nullptr)
            return true;
    // NOLINTEND(performance-no-int-to-ptr)
    return false;
}

bool holds(const LoadedObject& object, const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) - object.begin < object.size;
}

// In the object or in those that it needs. For the main program, that is the global scope.
void* look_up(const char* path, const char* name) {
    const InLoader marked;
    void* handle = dlopen(*path != '\0' ? path : nullptr, RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) return nullptr;
    void* address = dlsym(handle, name);
    dlclose(handle);
    return address;
}

void* defined_in(const char* path, const char* name) {
    void* address = *path != '\0' ? look_up(path, name) : nullptr;
    return address != nullptr && std::strcmp(object_at(address).path, path) == 0 ? address : nullptr;
}

// This copy of the library, another, or one of the aliases that stand for it under a system's names.
bool is_ours(const void* address) {
    const LoadedObject object = object_at(address);
    return holds(object, &threads_in_loader) || defined_in(object.path, "hpcblas_get_version") != nullptr ||
           defined_in(object.path, "hpcblas_alias") != nullptr;
}

void* unless_ours(void* address) { return address != nullptr && !is_ours(address) ? address : nullptr; }

}  // namespace

LoadedObject object_at(std::uintptr_t address) {
    LoadedObject found;
    visit_objects([&](const dl_phdr_info& info) {
        std::uintptr_t begin = 0;
        std::uintptr_t end = 0;
        for (const auto& segment : segments_of(info)) {
            if (segment.p_type != PT_LOAD) continue;
            if (end == 0) begin = info.dlpi_addr + segment.p_vaddr;
            end = info.dlpi_addr + segment.p_vaddr + segment.p_memsz;
        }
        if (address - begin >= end - begin) return false;
        found = {info.dlpi_name, begin, end - begin};
        found.was_linked_with_us = holds(found, &threads_in_loader);
        for (const auto& segment : segments_of(info))
            if (segment.p_type == PT_DYNAMIC && needs_hpcblas(info, segment)) found.was_linked_with_us = true;
        return true;
    });
    return found;
}

void* find_from(const LoadedObject& object, const char* name) { return unless_ours(look_up(object.path, name)); }

void* next_definition(const char* name, int& object) {
    char path[PATH_MAX];
    const auto copy_path = [&, wanted = &object](int left) {
        ++*wanted;
        return visit_objects([&](const dl_phdr_info& info) {
            return left-- == 0 && std::snprintf(path, sizeof path, "%s", info.dlpi_name) >= 0;
        });
    };
    while (copy_path(object))
        if (void* address = unless_ours(defined_in(path, name))) return address;
    return nullptr;
}

void* keep_loaded(void* address) {
    const InLoader marked;
    if (const char* path = object_at(address).path; *path != '\0') dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    return address;
}

void* displaced_definition(const char* name, const LoadedObject& caller) {
    const InLoader marked;
    void* address = unless_ours(dlsym(RTLD_NEXT, name));
    if (address == nullptr) address = find_from(caller, name);
    dlerror();  // a name that was not found is no error of the host's
    return keep_loaded(address);
}

bool is_in_front() {
    void* first = look_up("", "dasum_");
    return first != nullptr && is_ours(first);
}

bool is_in_linear_algebra_library(const void* address) {
    const char* path = object_at(address).path;
    for (const char* name : {"dgemm_", "cblas_dgemm", "dgeev_", "dgemm_64_", "dgeev_64_", "scipy_dgemm_",
                             "scipy_dgemm_64_", "hpcblas_alias"})
        if (defined_in(path, name) != nullptr) return true;
    return false;
}

void for_other_blas_files(void (*visit)(const char* path)) {
    visit_objects([&](const dl_phdr_info& info) {
        const char* name = std::strrchr(info.dlpi_name, '/');
        const auto has = [&](const char* word) { return std::strstr(name, word) != nullptr; };
        if (name != nullptr && has("/lib") && !has("hpcblas") &&
            std::strstr(info.dlpi_name, "/hpcblas/lib") == nullptr &&
            (has("blas") || has("lapack") || has("blis") || has("mkl_rt") || has("mkl_core")))
            visit(info.dlpi_name);
        return false;
    });
}

LoadTotals load_totals() {
    LoadTotals totals{};
    visit_objects([&](const dl_phdr_info& info) {
        totals.loads = info.dlpi_adds;
        for (const auto& segment : segments_of(info))
            if (segment.p_type == PT_TLS) totals.thread_local_bytes += segment.p_memsz + segment.p_align;
        return false;
    });
    return totals;
}

InLoader::InLoader() { ++threads_in_loader; }
InLoader::~InLoader() { --threads_in_loader; }

// The wait is bounded, since the other thread may need a lock that the forking one holds.
void InLoader::wait_before_fork() {
    for (int milliseconds = 0; milliseconds < 1000 && threads_in_loader > 0; ++milliseconds) usleep(1000);
}

void InLoader::reset_after_fork() { threads_in_loader = 0; }

}  // namespace hpc
