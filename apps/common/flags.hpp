#pragma once

#include "common/command_line.hpp"

#include <pickray/io/load.hpp>
#include <pickray/object.hpp>
#include <pickray/shapes.hpp>
#include <pickray/vector.hpp>

#include <optional>
#include <string>
#include <vector>

// The flags that both programs take. Each group writes to the struct that it is given while the line is parsed.
namespace pickray::app {

struct Size {
    int width = 1280;
    int height = 720;
};

struct CameraFlags {
    std::optional<Vec3> eye;
    std::optional<Vec3> target;
    std::optional<Vec3> up;
    std::optional<double> fov_y; ///< In radians.
    std::optional<double> ortho_height;
    std::optional<double> near_distance;
    std::optional<double> far_distance;
    Size size;
    bool left_handed = false;
    bool size_given = false;
    bool right_handed = false; ///< It is the default, but said outright it overrules a scene file.
};

struct SceneFlags {
    std::optional<std::string> animation; ///< A name or an index.
    std::optional<double> time;           ///< In seconds.
    std::vector<Plane> clip_planes;
    std::optional<Cull> cull;            ///< Left out, as each material says.
    std::vector<io::MorphWeight> morphs; ///< No name is there twice.
    std::string encoding;                ///< As in `io::LoadOptions`.
};

/// --eye, --target, --up, --fov, --ortho, --near, --far, --size, --left-handed and --right-handed.
[[nodiscard]] FlagGroup camera_flags(CameraFlags& target);

/// --animation, --time, --morph, --clip, --cull and --encoding.
[[nodiscard]] FlagGroup scene_flags(SceneFlags& target);

/// A --max-... flag for each of the loaders' limits.
[[nodiscard]] FlagGroup limit_flags(io::Limits& target);

} // namespace pickray::app
