// Windows's own description of cores, caches and nodes. CPU number 64 g + i is bit i of processor group g.
#pragma once

#include <windows.h>

#include <cstdlib>

#include "src/os/windows/last_error.hpp"

namespace hpc::os {

class Layout {
public:
    using Record = SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX;

    Layout() {
        const KeepLastError unchanged;
        GetLogicalProcessorInformationEx(RelationAll, nullptr, &bytes_);
        records_ = static_cast<char*>(std::malloc(bytes_));
        if (records_ == nullptr ||
            GetLogicalProcessorInformationEx(RelationAll, reinterpret_cast<Record*>(records_), &bytes_) == FALSE)
            bytes_ = 0;
    }
    ~Layout() { std::free(records_); }
    Layout(const Layout&) = delete;
    Layout& operator=(const Layout&) = delete;

    // The first record of that kind that accept() takes, or null.
    template <class Accept>
    const Record* find(LOGICAL_PROCESSOR_RELATIONSHIP kind, const Accept& accept) const {
        for (DWORD offset = 0; offset < bytes_;) {
            const auto* const record = reinterpret_cast<const Record*>(records_ + offset);
            if (record->Relationship == kind && accept(*record)) return record;
            offset += record->Size;
        }
        return nullptr;
    }

private:
    DWORD bytes_ = 0;
    char* records_ = nullptr;
};

}  // namespace hpc::os
