// What the hpcblas command needs from the operating system beyond os.hpp. Unlike the library, it has the C++ runtime.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>

namespace hpc::os {

// The shell's statuses, and env's for a failure of its own.
enum Status { own_failure = 125, cannot_execute = 126, not_found = 127 };

struct Failure {
    std::string what, cause;
    Status status = own_failure;

    int report() const {
        std::fprintf(stderr, "hpcblas: %s: %s\n", what.c_str(), cause.c_str());
        return status;
    }
};

// A null value removes it.
void set_variable(const char* name, const char* value);

// Makes later programs load the library first, from beside the command or from a folder relative to it. Returns its
// path, which is empty if this system has no safe preload. Throws a Failure.
std::filesystem::path preload(const char* file_name, const char* folder);

// Zeroed memory that later programs find through the variable, until unshare_memory(). Throws a Failure.
void* share_memory(const char* variable, std::size_t bytes);
void unshare_memory(const char* variable);

// Runs the program in place of this one. `words` are the last ones of the command line, perhaps with more inserted
// after a preload, and end with a null.
int execute(char** words);

// Runs the program, passes signals on to it, and calls at_end() before it ends as the program did. if_not_started() may
// be called in another process.
int supervise(char** words, const std::function<void()>& if_not_started, const std::function<void()>& at_end);

}  // namespace hpc::os
