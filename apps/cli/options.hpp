#pragma once

#include "cli/render/picture.hpp"
#include "common/flags.hpp"

#include <pickray/io/load.hpp>
#include <pickray/region.hpp>
#include <pickray/result.hpp>
#include <pickray/tolerance.hpp>

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace pickray::cli {

inline constexpr const char* program_name = "pickray";

enum class Action { info, pick, snap, select, explain, render, closest, overlap, nothing };

/// The value of one --at: a cursor, or none for those on standard input.
using CursorArgument = std::optional<Vec2>;
/// Likewise of one --point.
using PointArgument = std::optional<Vec3>;

/// How the scene is drawn, beyond what its files say.
struct Drawing {
    bool caps = false;
    double point_width = 0; ///< In cursor units.
    double line_width = 0;
    std::vector<std::string> occluders; ///< Objects' names.
    bool unselectable_occlude = false;
};

/// The objects that `explain` is asked about.
struct Subject {
    std::string name;
    std::optional<std::uint64_t> node;
    std::optional<std::uint64_t> instance;
};

/// A whole command line, checked as far as it can be without opening a file.
struct Options {
    Action action = Action::nothing;
    std::vector<std::filesystem::path> models;
    app::CameraFlags camera;
    std::optional<std::filesystem::path> camera_file;
    app::SceneFlags scene;
    Drawing drawing;
    io::Limits limits;
    bool json = false;

    std::vector<CursorArgument> cursors;
    double radius = 0;
    double bias = 0;
    Prefer prefer = Prefer::kind;
    bool all = false;
    bool bounds = false;
    SnapOptions snap;      ///< But for the radius, bias and preference, which are above.
    bool polygons = false; ///< Whether meshes need to know their files' polygons.
    std::optional<Region> region;
    SelectOptions select; ///< But for the bias.
    std::vector<PointArgument> points;
    double max_distance = std::numeric_limits<double>::infinity();
    Sphere ball;
    Subject subject;
    std::filesystem::path output; ///< "-" is standard output.
    std::optional<PictureFormat> format;
};

/// Prints the help or the version if asked to, and then the action is `nothing`.
Result<Options> parse_options(const std::vector<std::string>& arguments);

} // namespace pickray::cli
