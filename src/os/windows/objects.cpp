#include <windows.h>
// psapi.h needs windows.h first.
#include <psapi.h>

#include <atomic>
#include <cstdlib>
#include <span>

#include "src/os/windows/last_error.hpp"
#include "src/os/windows/pe.hpp"

namespace hpc::os {
namespace {

constinit std::atomic<std::uint64_t> changes = 1;

// The library stays loaded for good, as with ELF's nodelete, so FreeLibrary is safe while workers run.
[[gnu::constructor]] void stay_and_listen() {
    HMODULE own = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       reinterpret_cast<LPCWSTR>(&changes), &own);
    // No import library has this function.
    using Listener = void CALLBACK(ULONG reason, const void* module, void* context);
    void* const address =
        reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "LdrRegisterDllNotification"));
    void* cookie = nullptr;
    if (auto* const listen = reinterpret_cast<LONG(NTAPI*)(ULONG, Listener*, void*, void**)>(address))
        listen(
            0, [](ULONG, const void*, void*) { ++changes; }, nullptr, &cookie);
}

template <class T>
T* at(const LoadedObject& module, std::uintptr_t offset) {
    return std::bit_cast<T*>(module.begin + offset);
}

const IMAGE_OPTIONAL_HEADER& header_of(const LoadedObject& module) {
    return at<IMAGE_NT_HEADERS>(module, at<IMAGE_DOS_HEADER>(module, 0)->e_lfanew)->OptionalHeader;
}

// Null if the module has none.
template <class T>
T* directory(const LoadedObject& module, int which) {
    const DWORD offset = header_of(module).DataDirectory[which].VirtualAddress;
    return offset != 0 ? at<T>(module, offset) : nullptr;
}

// Its path is the name that it was linked under, which needs no memory of ours.
LoadedObject object_of(HMODULE handle) {
    LoadedObject module{.begin = std::bit_cast<std::uintptr_t>(handle)};
    module.size = header_of(module).SizeOfImage;
    const auto* const exports = directory<IMAGE_EXPORT_DIRECTORY>(module, IMAGE_DIRECTORY_ENTRY_EXPORT);
    if (handle != GetModuleHandleW(nullptr))
        module.path = exports != nullptr ? at<char>(module, exports->Name) : "a module";
    return module;
}

// A reference keeps the module loaded meanwhile. It may have gone since it was listed.
bool visit_module(HMODULE listed, bool (*visit)(const LoadedObject&, void*), void* context) {
    HMODULE handle = nullptr;
    if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, reinterpret_cast<LPCWSTR>(listed), &handle) == FALSE)
        return false;
    LoadedObject module = object_of(handle);
    constexpr int longest = 512;
    wchar_t wide[longest];
    char path[3 * longest];
    if (*module.path != '\0' && GetModuleFileNameW(handle, wide, longest) != 0 &&
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, sizeof path, nullptr, nullptr) != 0)
        module.path = path;
    const bool is_done = visit(module, context);
    FreeLibrary(handle);
    return is_done;
}

void overwrite(void*& entry, void* address) {
    DWORD protection = 0;
    // The table may share its page with code that another thread is running.
    MEMORY_BASIC_INFORMATION page{};
    VirtualQuery(&entry, &page, sizeof page);
    const bool has_code =
        (page.Protect & (PAGE_EXECUTE | PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY)) != 0;
    if (VirtualProtect(&entry, sizeof entry, has_code ? PAGE_EXECUTE_READWRITE : PAGE_READWRITE, &protection) == FALSE)
        return;
    __atomic_store_n(&entry, address, __ATOMIC_RELEASE);
    VirtualProtect(&entry, sizeof entry, protection, &protection);
}

}  // namespace

const bool programs_displace_nothing = true;

LoadedObject object_at(const void* address) {
    const KeepLastError unchanged;
    HMODULE handle = nullptr;
    constexpr DWORD flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    return address != nullptr && GetModuleHandleExW(flags, static_cast<LPCWSTR>(address), &handle) != FALSE
               ? object_of(handle)
               : LoadedObject{};
}

// A forwarded export is another module's definition.
void* LoadedObject::defined(const char* name) const {
    void* const address = found_from(name);
    return std::bit_cast<std::uintptr_t>(address) - begin < size ? address : nullptr;
}

void* LoadedObject::found_from(const char* name) const {
    const KeepLastError unchanged;
    return begin != 0 ? reinterpret_cast<void*>(GetProcAddress(std::bit_cast<HMODULE>(begin), name)) : nullptr;
}

void for_each_object(bool (*visit)(const LoadedObject& object, void* context), void* context) {
    const KeepLastError unchanged;
    DWORD room = 0;
    K32EnumProcessModules(GetCurrentProcess(), nullptr, 0, &room);
    auto* const modules = static_cast<HMODULE*>(std::malloc(room));
    if (DWORD bytes = 0;
        modules != nullptr && K32EnumProcessModules(GetCurrentProcess(), modules, room, &bytes) != FALSE)
        for (HMODULE module : std::span(modules, min(bytes, room) / sizeof(HMODULE)))
            if (visit_module(module, visit, context)) break;
    std::free(modules);
}

std::uint64_t changes_of_objects() { return changes; }

int rebind_imports(const LoadedObject& module, bool (*wants)(const LoadedObject& library),
                   void* (*choose)(const LoadedObject& library, const char* name, void* bound)) {
    int changed = 0;
    const auto* imports = directory<IMAGE_IMPORT_DESCRIPTOR>(module, IMAGE_DIRECTORY_ENTRY_IMPORT);
    for (; imports != nullptr && imports->Name != 0; ++imports) {
        HMODULE handle = GetModuleHandleA(at<char>(module, imports->Name));
        if (handle == nullptr || imports->OriginalFirstThunk == 0) continue;
        const LoadedObject library = object_of(handle);
        if (!wants(library)) continue;
        void** entry = at<void*>(module, imports->FirstThunk);
        for (const auto* name = at<ULONGLONG>(module, imports->OriginalFirstThunk); *name != 0; ++name, ++entry) {
            const bool is_still_theirs = std::bit_cast<std::uintptr_t>(*entry) - library.begin < library.size;
            if (IMAGE_SNAP_BY_ORDINAL(*name) || !is_still_theirs) continue;
            void* const chosen =
                choose(library, at<char>(module, *name + offsetof(IMAGE_IMPORT_BY_NAME, Name)), *entry);
            if (chosen == *entry) continue;
            overwrite(*entry, chosen);
            changed += *entry == chosen ? 1 : 0;
        }
    }
    return changed;
}

}  // namespace hpc::os
