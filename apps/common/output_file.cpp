#include "common/output_file.hpp"

#include "common/console.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <optional>
#include <random>
#include <string>

#ifndef _WIN32
#include <csignal>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace pickray::app {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

#ifdef _WIN32

struct HeldSignals {};
bool copy_owner(const fs::path& /*from*/, const fs::path& /*to*/) { return true; }
std::error_code flush_to_disk(const fs::path& /*file*/) { return {}; }

#else

/// While it lives, Ctrl+C and the like wait.
class HeldSignals {
public:
    HeldSignals() {
        sigset_t held;
        sigemptyset(&held);
        for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ}) sigaddset(&held, number);
        sigprocmask(SIG_BLOCK, &held, &before_);
    }
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

bool copy_owner(const fs::path& from, const fs::path& to) {
    struct stat facts {};
    return stat(from.c_str(), &facts) == 0 && chown(to.c_str(), facts.st_uid, facts.st_gid) == 0;
}

// Some file systems say only now that they are full.
std::error_code flush_to_disk(const fs::path& file) {
    const int descriptor = open(file.c_str(), O_RDONLY);
    if (descriptor < 0) return {};
    const std::error_code error = fsync(descriptor) == 0 || errno == EINVAL ? std::error_code() : last_error();
    close(descriptor);
    return error;
}

#endif

constexpr std::ios::openmode keep_contents = std::ios::in;

std::error_code write_at(const fs::path& file, std::ios::openmode mode, std::size_t offset, std::string_view bytes) {
    errno = 0;
    std::ofstream stream(file, mode | std::ios::binary);
    if (offset > 0) stream.seekp(static_cast<std::streamoff>(offset));
    stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    if (stream) stream.close();
    return stream ? std::error_code() : last_error();
}

/// Where the links from `file` end, which need not exist. Nothing if they lead to an open stream.
std::optional<fs::path> end_of_links(fs::path file) {
    constexpr int most_links = 64;
    for (int links = 0; links < most_links; ++links) {
        std::error_code error;
        const std::string folder = to_utf8(fs::canonical(fs::absolute(file, error).parent_path(), error));
        if (folder == "/dev/fd" || folder.starts_with("/proc/")) return std::nullopt;
        const fs::path target = fs::read_symlink(file, error);
        if (error) break;
        file = file.parent_path() / target;
    }
    return file;
}

/// For a file that a new one cannot stand in for. It grows first, so a full disk shows before anything is lost.
std::error_code overwrite(const fs::path& file, std::string_view bytes) {
    std::error_code error;
    const std::uintmax_t old_size = fs::file_size(file, error);
    if (error) return error;
    const auto shared = static_cast<std::size_t>(std::min<std::uintmax_t>(old_size, bytes.size()));
    if (const std::error_code grown = write_at(file, keep_contents, shared, bytes.substr(shared))) {
        fs::resize_file(file, old_size, error);
        return grown;
    }
    error = write_at(file, keep_contents, 0, bytes.substr(0, shared));
    if (!error) fs::resize_file(file, bytes.size(), error);
    return error;
}

/// A file beside another, whose place it is to take. If it does not, it is removed.
class Draft {
public:
    explicit Draft(const fs::path& file)
        : path_(file.parent_path() / (".pickray-" + std::to_string(std::random_device()()) + ".tmp")) {}
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        std::error_code gone;
        fs::remove(path_, gone);
    }

    /// Starts empty, with the owner and permissions of `file`. False if that is not allowed.
    [[nodiscard]] bool imitate(const fs::path& file) const {
        if (write_at(path_, std::ios::trunc, 0, "") || !copy_owner(file, path_)) return false;
        std::error_code error;
        const fs::perms permissions = fs::status(file, error).permissions();
        if (!error) fs::permissions(path_, permissions, error);
        return !error;
    }

    [[nodiscard]] std::error_code fill(std::string_view bytes) const {
        const std::error_code error = write_at(path_, std::ios::trunc, 0, bytes);
        return error ? error : flush_to_disk(path_);
    }

    [[nodiscard]] std::error_code replace(const fs::path& file) const {
        std::error_code error;
        fs::rename(path_, file, error);
        return error;
    }

private:
    fs::path path_;
};

} // namespace

bool names_a_stream(const fs::path& file) { return !end_of_links(file); }

std::error_code write_whole_file(const fs::path& file, std::string_view bytes) {
    std::error_code ignored;
    const fs::file_type type = fs::status(file, ignored).type();
    const std::optional<fs::path> target = end_of_links(file);
    if (!target || (type != fs::file_type::regular && type != fs::file_type::not_found)) {
        return write_at(file, std::ios::trunc, 0, bytes);
    }

    [[maybe_unused]] const HeldSignals held;
    const Draft draft(*target);
    const bool exists = type == fs::file_type::regular;
    if (exists) {
        // Renaming would not ask whether the file may be written.
        if (const std::error_code refusal = write_at(*target, std::ios::app, 0, "")) return refusal;
        if (fs::hard_link_count(*target, ignored) != 1 || !draft.imitate(*target)) return overwrite(*target, bytes);
    }
    if (const std::error_code error = draft.fill(bytes)) return error;
    const std::error_code error = draft.replace(*target);
    // A file that is mounted by itself, as in a container, can be written but not replaced.
    return error && exists ? overwrite(*target, bytes) : error;
}

} // namespace pickray::app
