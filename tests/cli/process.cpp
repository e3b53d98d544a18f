#include "cli/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <utility>

namespace cli_test {
namespace {

void require(bool holds, const char* failure) {
    if (!holds) throw std::runtime_error(failure);
}

struct Channel {
    int reader = -1;
    int writer = -1;
};

Channel private_to_us(Channel channel) {
    for (const int end : {channel.reader, channel.writer}) fcntl(end, F_SETFD, FD_CLOEXEC);
    return channel;
}

Channel make_pipe() {
    std::array<int, 2> ends{};
    require(pipe(ends.data()) == 0, "cannot make a pipe");
    return private_to_us({ends[0], ends[1]});
}

Channel make_terminal() {
    const int master = posix_openpt(O_RDWR | O_NOCTTY);
    require(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0, "cannot make a pseudo-terminal");
    const int terminal = open(ptsname(master), O_RDWR | O_NOCTTY);
    require(terminal >= 0, "cannot open a pseudo-terminal");
    return private_to_us({master, terminal});
}

void close_end(int& end) {
    if (end >= 0) close(std::exchange(end, -1));
}

bool cap_memory([[maybe_unused]] std::size_t bytes) {
#ifdef PICKRAY_SANITIZED
    return true;
#else
    const rlimit limit{bytes, bytes};
    return bytes == 0 || setrlimit(RLIMIT_AS, &limit) == 0;
#endif
}

bool cap_files(const Launch& launch) {
    if (launch.file_cap == 0) return true;
    std::signal(SIGXFSZ, launch.ends_at_file_cap ? SIG_DFL : SIG_IGN);
    const rlimit limit{launch.file_cap, launch.file_cap};
    const rlimit no_core{0, 0};
    return setrlimit(RLIMIT_FSIZE, &limit) == 0 && setrlimit(RLIMIT_CORE, &no_core) == 0;
}

void drain(const pollfd& polled, int& end, std::string& text) {
    if (polled.revents == 0) return;
    std::array<char, 4096> buffer{};
    const ssize_t count = read(end, buffer.data(), buffer.size());
    if (count > 0) {
        text.append(buffer.data(), static_cast<std::size_t>(count));
    } else {
        close_end(end);
    }
}

} // namespace

Process::Process(const Launch& launch) {
    std::vector<std::string> words = launch.arguments;
    words.insert(words.begin(), PICKRAY_PROGRAM);
    std::vector<char*> argv(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

    const Channel in = make_pipe();
    const Channel out = launch.out_on_terminal ? make_terminal() : make_pipe();
    const Channel errors = launch.errors_on_terminal ? make_terminal() : make_pipe();
    // Writing to a program that has ended should fail one test, not end them all.
    std::signal(SIGPIPE, SIG_IGN);
    pid_ = fork();
    require(pid_ >= 0, "cannot fork");
    if (pid_ == 0) {
        dup2(in.reader, STDIN_FILENO);
        dup2(out.writer, STDOUT_FILENO);
        dup2(errors.writer, STDERR_FILENO);
        if (chdir(launch.folder.c_str()) == 0 && cap_memory(launch.memory_cap) && cap_files(launch)) {
            execv(argv[0], argv.data());
        }
        _exit(127);
    }
    for (const int end : {in.reader, out.writer, errors.writer}) close(end);
    in_ = in.writer;
    out_ = out.reader;
    errors_ = errors.reader;
}

Process::~Process() {
    for (int* end : {&in_, &out_, &errors_}) close_end(*end);
    if (pid_ <= 0) return;
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
}

void Process::send(const std::string& text) const {
    require(write(in_, text.data(), text.size()) == static_cast<ssize_t>(text.size()), "pickray takes no input");
}

bool Process::read_more() {
    if (out_ < 0 && errors_ < 0) return false;
    std::array<pollfd, 2> polled{{{out_, POLLIN, 0}, {errors_, POLLIN, 0}}};
    require(poll(polled.data(), polled.size(), 60'000) > 0, "pickray does not answer");
    drain(polled[0], out_, outcome_.out);
    drain(polled[1], errors_, outcome_.errors);
    return true;
}

std::string Process::read_line() {
    while (outcome_.out.find('\n') == std::string::npos) require(read_more(), "pickray ended without a line");
    std::string line = outcome_.out.substr(0, outcome_.out.find('\n') + 1);
    outcome_.out.erase(0, line.size());
    return line;
}

Outcome Process::finish() {
    close_end(in_);
    while (read_more()) {
    }
    int status = 0;
    require(waitpid(std::exchange(pid_, -1), &status, 0) > 0, "cannot wait for pickray");
    outcome_.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    return outcome_;
}

} // namespace cli_test
