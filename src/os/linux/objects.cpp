// The loaded objects and their symbols, read from their own tables. Nothing here opens an object: even with
// RTLD_NOLOAD, glibc would run its pending constructors.
#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

#include "src/os/linux/elf.hpp"
#include "src/os/posix/extensions.hpp"

namespace hpc::os {
namespace {

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers

// An object's dynamic section. Its two handles are its load bias and that section's address.
class Tables {
public:
    explicit Tables(const LoadedObject& object)
        : base_(object.handles[0]),
          entries_(reinterpret_cast<const ElfW(Dyn) *>(object.handles[1])),
          strings_(table<char>(DT_STRTAB)) {}

    static LoadedObject object_of(const dl_phdr_info& info) {
        LoadedObject object;
        object.path = info.dlpi_name;
        object.handles[0] = info.dlpi_addr;
        for (const auto& segment : std::span(info.dlpi_phdr, info.dlpi_phnum)) {
            const std::uintptr_t start = info.dlpi_addr + segment.p_vaddr;
            if (segment.p_type == PT_DYNAMIC) object.handles[1] = start;
            if (segment.p_type != PT_LOAD) continue;
            if (object.size == 0) object.begin = start;
            object.size = start + segment.p_memsz - object.begin;
        }
        return object;
    }

    // Until accept(text) for an entry with that tag.
    template <class Accept>
    bool has_text(ElfW(Sxword) tag, const Accept& accept) const {
        for (const auto* entry = entries_; entry != nullptr && entry->d_tag != DT_NULL; ++entry)
            if (entry->d_tag == tag && accept(std::string_view(strings_ + entry->d_un.d_val))) return true;
        return false;
    }

    // GNU's hash table leaves out the imports, which come first. With only the older table, all symbols are searched.
    const ElfW(Sym) * symbol(std::string_view name, bool with_imports) const {
        const auto* const symbols = table<ElfW(Sym)>(DT_SYMTAB);
        const auto* const gnu = table<std::uint32_t>(DT_GNU_HASH);
        const auto* const older = gnu == nullptr ? table<std::uint32_t>(DT_HASH) : nullptr;
        const std::uint32_t unhashed = older != nullptr ? older[1] : gnu != nullptr && with_imports ? gnu[1] : 0;
        for (std::uint32_t i = 1; i < unhashed; ++i)
            if (name == strings_ + symbols[i].st_name) return symbols + i;
        if (gnu == nullptr) return nullptr;
        std::uint32_t hash = 5381;
        for (const char letter : name) hash = hash * 33 + std::uint8_t(letter);
        const std::uint32_t* const buckets = gnu + 4 + gnu[2] * sizeof(ElfW(Addr)) / sizeof *gnu;
        for (std::uint32_t i = buckets[hash % gnu[0]]; i != 0; ++i) {
            if (name == strings_ + symbols[i].st_name) return symbols + i;
            if ((buckets[gnu[0] + i - gnu[1]] & 1) != 0) break;
        }
        return nullptr;
    }

    void* address_of(const ElfW(Sym) * symbol) const {
        if (symbol == nullptr || symbol->st_shndx == SHN_UNDEF) return nullptr;
        void* const address = reinterpret_cast<void*>(base_ + symbol->st_value);
        return ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC ? reinterpret_cast<void* (*)()>(address)() : address;
    }

private:
    template <class T>
    const T* table(ElfW(Sxword) tag) const {
        for (const auto* entry = entries_; entry != nullptr && entry->d_tag != DT_NULL; ++entry)
            if (const auto address = entry->d_un.d_ptr; entry->d_tag == tag)  // only a writable section is relocated
                return reinterpret_cast<const T*>(address < base_ ? base_ + address : address);
        return nullptr;
    }

    std::uintptr_t base_;
    const ElfW(Dyn) * entries_;
    const char* strings_;
};

// NOLINTEND(performance-no-int-to-ptr)

// Until visit returns true. No object is unloaded meanwhile.
template <class Visit>
bool visit_headers(Visit visit) {
    const InLoader marked;
    const auto each = [](dl_phdr_info* info, std::size_t, void* data) {
        return int{(*static_cast<Visit*>(data))(*info)};
    };
    return dl_iterate_phdr(each, &visit) != 0;
}

template <class Accept>
LoadedObject find_object(const Accept& accept) {
    LoadedObject object;
    const bool found =
        visit_headers([&](const dl_phdr_info& info) { return accept(object = Tables::object_of(info)); });
    return found ? object : LoadedObject{};
}

bool answers_to(const LoadedObject& object, std::string_view needed) {
    const char* const slash = std::strrchr(object.path, '/');
    return needed == object.path || (slash != nullptr && needed == slash + 1) ||
           Tables(object).has_text(DT_SONAME, [&](std::string_view soname) { return soname == needed; });
}

// Through the loader, which alone knows the scopes. It opens nothing.
void* global_definition(void* scope, const char* name) {
    const InLoader marked;
    void* const address = dlsym(scope, name);
    if (address == nullptr) dlerror();  // that is no error of the host's
    return address;
}

}  // namespace

void* LoadedObject::defined(const char* name) const {
    const Tables tables(*this);
    return tables.address_of(tables.symbol(name, false));
}

// Breadth first, as the loader searches.
void* LoadedObject::found_from(const char* name) const {
    constexpr int most_objects = 192;
    LoadedObject queue[most_objects] = {*this};
    LoadedObject* end = queue + 1;
    for (const LoadedObject* object = queue; object < end; ++object) {
        if (void* address = object->defined(name)) return address;
        Tables(*object).has_text(DT_NEEDED, [&](std::string_view needed) {
            const auto answers = [&](const LoadedObject& each) { return answers_to(each, needed); };
            if (std::none_of(queue, end, answers) && end < std::end(queue)) *end++ = find_object(answers);
            return false;
        });
    }
    return nullptr;
}

bool mentions(const LoadedObject& object, const char* name) { return Tables(object).symbol(name, true) != nullptr; }

bool needs_library(const LoadedObject& object, const char* part_of_name) {
    return Tables(object).has_text(
        DT_NEEDED, [=](std::string_view needed) { return needed.find(part_of_name) != std::string_view::npos; });
}

const bool programs_displace_nothing = false;

LoadedObject object_at(const void* address) {
    return find_object([&](const LoadedObject& object) {
        return std::bit_cast<std::uintptr_t>(address) - object.begin < object.size;
    });
}

void for_each_object(bool (*visit)(const LoadedObject& object, void* context), void* context) {
    find_object([=](const LoadedObject& object) { return visit(object, context); });
}

void* first_global_definition(const char* name) { return global_definition(RTLD_DEFAULT, name); }
void* next_global_definition(const char* name) { return global_definition(RTLD_NEXT, name); }

std::uint64_t changes_of_objects() {
    std::uint64_t changes = 0;
    visit_headers([&](const dl_phdr_info& info) { return changes = info.dlpi_adds + info.dlpi_subs, true; });
    return changes;
}

std::size_t thread_local_bytes() {
    std::size_t bytes = 0;
    visit_headers([&](const dl_phdr_info& info) {
        for (const auto& segment : std::span(info.dlpi_phdr, info.dlpi_phnum))
            if (segment.p_type == PT_TLS) bytes += segment.p_memsz + segment.p_align;
        return false;
    });
    return bytes;
}

}  // namespace hpc::os
