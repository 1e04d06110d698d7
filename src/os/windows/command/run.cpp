#include <windows.h>
// shellapi.h needs windows.h first.
#include <shellapi.h>

#include <system_error>

#include "src/os/command.hpp"

namespace hpc::os {
namespace {

std::string last_error() { return std::system_category().message(int(GetLastError())); }

// Backslashes are doubled only before a quote, which is how programs split their command line again.
std::wstring quoted(std::wstring_view word) {
    std::wstring text = L"\"";
    std::size_t backslashes = 0;
    for (const wchar_t letter : word) {
        if (letter == L'"') text.append(backslashes + 1, L'\\');
        backslashes = letter == L'\\' ? backslashes + 1 : 0;
        text += letter;
    }
    return text.append(backslashes, L'\\') + L'"';
}

// The words are taken from the wide command line, since main()'s have lost what the code page lacks.
HANDLE start(char** words) {
    int all = 0;
    wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &all);
    int first = all;
    for (char** word = words; *word != nullptr; ++word) --first;
    const std::string what = std::string("cannot run ") + *words;
    if (wide == nullptr || first < 1) throw Failure{what, "the command line cannot be read"};
    // Windows would hand a batch file to cmd.exe, which reads arguments as commands. It ignores a name's trailing dots
    // and spaces.
    std::wstring name = wide[first];
    name.erase(name.find_last_not_of(L". ") + 1);
    const std::wstring type = std::filesystem::path(name).extension();
    if (_wcsicmp(type.c_str(), L".bat") == 0 || _wcsicmp(type.c_str(), L".cmd") == 0)
        throw Failure{what, "the arguments of a batch file cannot be kept as text; run cmd /c yourself",
                      cannot_execute};
    std::wstring line = quoted(wide[first]);
    for (int i = first + 1; i < all; ++i) line += L' ' + quoted(wide[i]);
    STARTUPINFOW options{};
    options.cb = sizeof options;
    PROCESS_INFORMATION child{};
    if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &options, &child) != FALSE)
        return child.hProcess;
    const Status status = GetLastError() == ERROR_FILE_NOT_FOUND ? not_found : cannot_execute;
    throw Failure{what, last_error(), status};
}

}  // namespace

void set_variable(const char* name, const char* value) { SetEnvironmentVariableA(name, value); }

std::filesystem::path preload(const char* /*file_name*/, const char* /*folder*/) { return {}; }

void* share_memory(const char* variable, std::size_t bytes) {
    const std::string name = "hpcblas-profile-" + std::to_string(GetCurrentProcessId());
    HANDLE mapping = CreateFileMappingA(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, 0, DWORD(bytes), name.c_str());
    void* const memory = mapping != nullptr ? MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, bytes) : nullptr;
    if (memory == nullptr) throw Failure{"cannot make the profile's counters", last_error()};
    set_variable(variable, name.c_str());
    return memory;
}

void unshare_memory(const char* /*variable*/) {}

int execute(char** words) {
    return supervise(
        words, [] {}, [] {});
}

int supervise(char** words, const std::function<void()>& /*if_not_started*/, const std::function<void()>& at_end) {
    HANDLE child = start(words);
    SetConsoleCtrlHandler(nullptr, TRUE);  // the console's Ctrl+C reaches the child too
    WaitForSingleObject(child, INFINITE);
    DWORD status = own_failure;
    GetExitCodeProcess(child, &status);
    at_end();
    return int(status);
}

}  // namespace hpc::os
