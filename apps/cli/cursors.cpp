#include "cli/cursors.hpp"

#include "common/values.hpp"

#include <iostream>
#include <string>

namespace pickray::cli {
namespace {

/// The places that one flag gives.
template <class Place> struct Places {
    std::string flag;
    std::string noun;
    Result<Place> (*parse)(std::string_view);

    Result<> for_each(std::span<const std::optional<Place>> arguments,
                      const std::function<Result<>(Place)>& visit) const {
        for (const std::optional<Place>& place : arguments) {
            if (Result<> visited = place ? visit(*place) : for_each_line(visit); !visited) return visited;
        }
        return {};
    }

    Result<> for_each_line(const std::function<Result<>(Place)>& visit) const {
        constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
        std::string line;
        for (std::uint64_t number = 1; std::getline(std::cin, line); ++number) {
            if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
            if (app::trim(line).empty()) continue;
            const Result<Place> place = parse(line);
            if (!place) {
                return app::wrong_command(flag + " -: line " + std::to_string(number) + " is not " + noun + ": " +
                                          place.error().message);
            }
            if (Result<> visited = visit(*place); !visited) return visited;
        }
        if (std::cin.bad()) return Error{ErrorCode::unreadable_file, flag + " -: standard input cannot be read"};
        return {};
    }
};

} // namespace

Result<> for_each_cursor(std::span<const CursorArgument> arguments, const std::function<Result<>(Vec2)>& visit) {
    return Places<Vec2>{"--at", "a cursor X,Y", app::parse_vec2}.for_each(arguments, visit);
}

Result<> for_each_point(std::span<const PointArgument> arguments, const std::function<Result<>(Vec3)>& visit) {
    return Places<Vec3>{"--point", "a point X,Y,Z", app::parse_world_point}.for_each(arguments, visit);
}

} // namespace pickray::cli
