#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace window {

/// A child program whose standard output is read a line at a time. It is ended when this is.
class Process {
public:
    /// Looks for `command[0]` on the path. Throws if it cannot be started.
    explicit Process(const std::vector<std::string>& command);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    /// Without its line end; nothing once the output has ended. Throws if the program says nothing for minutes.
    std::optional<std::string> read_line();

    /// Waits for the program to end, and gives all that it has left to say. Throws that if it fails.
    std::string finish();

private:
    std::string name_;
    pid_t id_ = 0;
    int output_ = -1;
    std::string unread_;
};

} // namespace window
