#pragma once

#include <pickray/result.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

// What OBJ, STL and PLY have to say alike.
namespace pickray::io::detail {

constexpr std::string_view unusable_coordinate = "a coordinate that is not a finite number within 1e30 of zero";

/// "1 point" or "2 points".
inline std::string counted(std::size_t count, std::string_view noun) {
    return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

inline std::string dropped_points(std::size_t count) {
    return "dropped " + counted(count, "point") + " with " + std::string(unusable_coordinate);
}

inline Error no_geometry(const std::string& cause) {
    return {ErrorCode::malformed_file, "the file has no geometry: " + cause};
}

} // namespace pickray::io::detail
