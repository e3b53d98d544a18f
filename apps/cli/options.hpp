#pragma once

#include "common/flags.hpp"

#include <pickray/io/load.hpp>
#include <pickray/region.hpp>
#include <pickray/result.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pickray::cli {

inline constexpr const char* program_name = "pickray";

enum class Action { info, pick, snap, select, explain, render, nothing };

/// The value of one --at: a cursor, or none for those on standard input.
using CursorArgument = std::optional<Vec2>;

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
    io::Limits limits;
    bool json = false;

    std::vector<CursorArgument> cursors;
    double radius = 0;
    double bias = 0;
    bool all = false;
    bool bounds = false;
    bool midpoints = false;
    std::optional<double> crease_angle; ///< In radians.
    std::optional<Region> region;
    bool enclosed = false;
    bool visible = false;
    bool pixels_only = false;
    bool primitives = false;
    Subject subject;
    std::filesystem::path output;
};

/// Prints the help or the version if asked to, and then the action is `nothing`.
Result<Options> parse_options(const std::vector<std::string>& arguments);

} // namespace pickray::cli
