#include "cli/cursors.hpp"

#include "common/values.hpp"

#include <iostream>
#include <string>

namespace pickray::cli {
namespace {

Result<> for_each_input_cursor(const std::function<Result<>(Vec2)>& visit) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    std::string line;
    for (std::uint64_t number = 1; std::getline(std::cin, line); ++number) {
        if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
        if (app::trim(line).empty()) continue;
        const Result<Vec2> cursor = app::parse_vec2(line);
        if (!cursor) {
            return app::wrong_command("--at -: line " + std::to_string(number) +
                                      " is not a cursor X,Y: " + cursor.error().message);
        }
        if (Result<> visited = visit(*cursor); !visited) return visited;
    }
    if (std::cin.bad()) return Error{ErrorCode::unreadable_file, "--at -: standard input cannot be read"};
    return {};
}

} // namespace

Result<> for_each_cursor(std::span<const CursorArgument> arguments, const std::function<Result<>(Vec2)>& visit) {
    for (const CursorArgument& cursor : arguments) {
        if (Result<> visited = cursor ? visit(*cursor) : for_each_input_cursor(visit); !visited) return visited;
    }
    return {};
}

} // namespace pickray::cli
