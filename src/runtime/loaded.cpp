#include "src/runtime/loaded.hpp"

#include <string_view>

namespace hpc {
namespace {

bool holds_this_copy(const os::LoadedObject& object) {
    return reinterpret_cast<std::uintptr_t>(&holds_this_copy) - object.begin < object.size;
}

}  // namespace

os::LoadedObject own_object() { return os::object_at(reinterpret_cast<void*>(&holds_this_copy)); }

bool is_ours(const os::LoadedObject& object) {
    return holds_this_copy(object) || object.defined({"hpcblas_get_version", "hpcblas_alias"}) != nullptr;
}

void* next_definition(const char* name, int& object) {
    void* address = nullptr;
    int place = 0;
    for_each_object([&](const os::LoadedObject& each) {
        const bool is_searched = place++ >= object && (*each.path != '\0' || os::programs_displace_nothing);
        if (is_searched && (address = each.defined(name)) != nullptr && is_ours(each)) address = nullptr;
        return address != nullptr;
    });
    object = place;
    return address;
}

bool is_in_linear_algebra_library(const void* address) {
    const os::LoadedObject object = os::object_at(address);
    return *object.path != '\0' && object.begin != own_object().begin &&
           object.defined({"dgemm_", "cblas_dgemm", "dgeev_", "dgemm_64_", "dgeev_64_", "scipy_dgemm_",
                           "scipy_dgemm_64_", "hpcblas_alias"}) != nullptr;
}

void for_other_blas_files(void (*visit)(const char* path)) {
    for_each_object([&](const os::LoadedObject& object) {
        std::string_view name = object.path;
        name.remove_prefix(name.find_last_of("/\\") + 1);
        const auto has = [&](std::string_view word) { return name.find(word) != std::string_view::npos; };
        if ((name.starts_with("lib") || name.ends_with(".dll")) && !has("hpcblas") && !is_ours(object) &&
            (has("blas") || has("lapack") || has("blis") || has("mkl_rt") || has("mkl_core")))
            visit(object.path);
        return false;
    });
}

}  // namespace hpc
