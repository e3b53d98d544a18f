#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace pickray::viewer {

/// The lines of --log-events. They are held until the frame that shows their outcome is on screen.
class EventLog {
public:
    using Lists = std::map<std::string, std::vector<double>>;
    using Value = std::variant<double, std::string, std::vector<double>, std::vector<std::string>, Lists>;
    using Sink = std::function<void(std::string_view line)>;

    /// Without a sink, nothing is logged.
    explicit EventLog(Sink sink = {}) : sink_(std::move(sink)) {}

    [[nodiscard]] bool enabled() const { return sink_ != nullptr; }
    void add(const char* event, std::initializer_list<std::pair<const char*, Value>> fields = {});
    void flush();

private:
    Sink sink_;
    std::vector<std::string> lines_;
};

} // namespace pickray::viewer
