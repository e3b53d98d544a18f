#include "common/trial_load.hpp"

#include "common/console.hpp"

#include <chrono>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <array>
#include <csignal>

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

extern "C" char** environ; // macOS has it in no header.
#endif

namespace pickray::app {
namespace {

constexpr const char* trial_word = "(trial-load)";

std::string limits_text(const io::Limits& limits) {
    std::ostringstream text;
    text << limits.node_depth << ' ' << limits.instances << ' ' << limits.image_pixels << ' '
         << limits.decompressed_bytes;
    return text.str();
}

io::Limits limits_from(const std::string& text) {
    io::Limits limits;
    std::istringstream(text) >> limits.node_depth >> limits.instances >> limits.image_pixels >>
        limits.decompressed_bytes;
    return limits;
}

/// Empty until `enable_trial_loads`.
std::filesystem::path& own_program() {
    static std::filesystem::path program;
    return program;
}

#ifdef _WIN32

std::filesystem::path find_own_program(const char* const* /*argv*/) {
    std::wstring name(32768, L'\0');
    name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
    return name;
}

void crash_quietly() { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); }

/// The copy of the program, which ends with this object.
class TrialProcess {
public:
    TrialProcess(const std::filesystem::path& file, const std::string& limits) {
        // A file's name holds no quotes, and does not end with a backslash.
        const std::string words = std::string("pickray ") + trial_word + " \"" + limits + "\" ";
        std::wstring line = path_from_utf8(words).native() + L'"' + file.native() + L'"';
        STARTUPINFOW startup{};
        startup.cb = sizeof startup;
        PROCESS_INFORMATION started{};
        if (CreateProcessW(own_program().c_str(), line.data(), nullptr, nullptr, FALSE, DETACHED_PROCESS, nullptr,
                           nullptr, &startup, &started) == 0) {
            return;
        }
        CloseHandle(started.hThread);
        process_ = started.hProcess;
    }
    TrialProcess(const TrialProcess&) = delete;
    ~TrialProcess() {
        if (!process_) return;
        TerminateProcess(process_, 1);
        CloseHandle(process_);
    }

    /// Nothing while it runs.
    std::optional<bool> has_crashed() {
        if (!process_) return false;
        if (WaitForSingleObject(process_, 0) == WAIT_TIMEOUT) return std::nullopt;
        DWORD status = 0;
        return GetExitCodeProcess(process_, &status) != 0 && status != 0;
    }

private:
    HANDLE process_ = nullptr;
};

#else

std::filesystem::path find_own_program(const char* const* argv) {
    std::error_code has_no_proc;
    const std::filesystem::path linked = std::filesystem::read_symlink("/proc/self/exe", has_no_proc);
    return has_no_proc && argv[0] ? argv[0] : linked;
}

void crash_quietly() {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
}

/// The copy of the program, which ends with this object.
class TrialProcess {
public:
    TrialProcess(const std::filesystem::path& file, const std::string& limits) {
        std::array<std::string, 4> words{own_program().native(), trial_word, limits, file.native()};
        const std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(), words[3].data()};
        posix_spawn_file_actions_t silence;
        posix_spawn_file_actions_init(&silence);
        for (const int stream : {1, 2}) posix_spawn_file_actions_addopen(&silence, stream, "/dev/null", O_WRONLY, 0);
        if (posix_spawnp(&id_, arguments[0], &silence, nullptr, arguments.data(), environ) != 0) id_ = 0;
        posix_spawn_file_actions_destroy(&silence);
    }
    TrialProcess(const TrialProcess&) = delete;
    ~TrialProcess() {
        if (id_ == 0) return;
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }

    /// Nothing while it runs.
    std::optional<bool> has_crashed() {
        int status = 0;
        if (id_ != 0 && waitpid(id_, &status, WNOHANG) == 0) return std::nullopt;
        id_ = 0;
        return status != 0;
    }

private:
    pid_t id_ = 0;
};

#endif

} // namespace

void enable_trial_loads(int argc, const char* const* argv) {
    const std::vector<std::string> arguments = utf8_arguments(argc, argv);
    if (arguments.size() == 3 && arguments[0] == trial_word) {
        crash_quietly();
        // The real load will report an error.
        static_cast<void>(io::load(path_from_utf8(arguments[2]), {.limits = limits_from(arguments[1])}));
        std::_Exit(0);
    }
    own_program() = find_own_program(argv);
}

Result<> try_loading(const std::filesystem::path& file, const io::LoadOptions& options) {
    // A pipe can be read only once.
    std::error_code ignored;
    if (own_program().empty() || !io::may_use_assimp(file) || !std::filesystem::is_regular_file(file, ignored)) {
        return {};
    }
    TrialProcess process(file, limits_text(options.limits));
    std::optional<bool> has_crashed = process.has_crashed();
    for (; !has_crashed.has_value(); has_crashed = process.has_crashed()) {
        if (options.on_progress && !options.on_progress(0)) {
            return Error{ErrorCode::cancelled, to_utf8(file) + ": loading was cancelled"};
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    if (!*has_crashed) return {};
    return Error{ErrorCode::malformed_file,
                 to_utf8(file) + ": assimp crashes on it, or runs out of memory; the file may be damaged"};
}

} // namespace pickray::app
