#pragma once

#include <sys/types.h>

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define PICKRAY_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define PICKRAY_SANITIZED
#endif
#endif

namespace cli_test {

struct Launch {
    std::vector<std::string> arguments;
    std::filesystem::path folder;
    /// In bytes; 0 for none. It is not applied under a sanitizer, which reserves terabytes of addresses.
    std::size_t memory_cap = 0;
    bool errors_on_terminal = false;
    /// The size in bytes that no file may pass; 0 for none. A write beyond it fails, or else ends the program.
    std::size_t file_cap = 0;
    bool ends_at_file_cap = false;
    bool out_on_terminal = false;
};

struct Outcome {
    int status = 0; ///< The exit status, or minus the signal that ended the program.
    std::string out;
    std::string errors;
};

/// A running pickray. Throws if it cannot be started, or is silent for a minute when it should speak.
class Process {
public:
    explicit Process(const Launch& launch);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    void send(const std::string& text) const;
    /// Waits for a line of standard output, with standard input still open.
    std::string read_line();
    /// Closes standard input and waits for the end.
    Outcome finish();

private:
    /// False once both streams have ended.
    bool read_more();

    pid_t pid_ = -1;
    int in_ = -1;
    int out_ = -1;
    int errors_ = -1;
    Outcome outcome_;
};

} // namespace cli_test
