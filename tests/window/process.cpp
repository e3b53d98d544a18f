#include "window/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace window {

Process::Process(const std::vector<std::string>& command) : name_(command.at(0)) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    output_ = ends[0];
    if (error == 0) return;
    close(output_);
    throw std::runtime_error("cannot start " + name_ + ": " + std::strerror(error));
}

Process::~Process() {
    if (id_ != 0) {
        kill(id_, SIGTERM);
        waitpid(id_, nullptr, 0);
    }
    close(output_);
}

std::optional<std::string> Process::read_line() {
    // Only a fault takes this long, however busy the machine.
    constexpr int patience_ms = 150'000;
    while (unread_.find('\n') == std::string::npos) {
        pollfd readable{output_, POLLIN, 0};
        if (poll(&readable, 1, patience_ms) == 0) throw std::runtime_error(name_ + " has stopped answering");
        std::array<char, 4096> bytes{};
        const ssize_t count = read(output_, bytes.data(), bytes.size());
        if (count <= 0) return std::nullopt;
        unread_.append(bytes.data(), static_cast<std::size_t>(count));
    }
    std::string line = unread_.substr(0, unread_.find('\n'));
    unread_.erase(0, line.size() + 1);
    if (line.ends_with('\r')) line.pop_back();
    return line;
}

std::string Process::finish() {
    std::string said;
    while (const std::optional<std::string> line = read_line()) said += *line + '\n';
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    if (status != 0) throw std::runtime_error(name_ + " failed:\n" + said);
    return said;
}

} // namespace window
