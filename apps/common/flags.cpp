#include "common/flags.hpp"

#include "common/values.hpp"

#include <cmath>
#include <limits>

namespace pickray::app {
namespace {

Result<Size> parse_size(std::string_view text) {
    constexpr std::uint64_t longest = 1'000'000;
    const std::size_t x = text.find_first_of("xX");
    const Result<std::uint64_t> width = parse_whole_number(text.substr(0, x));
    const Result<std::uint64_t> height = parse_whole_number(x == std::string_view::npos ? "" : text.substr(x + 1));
    if (!width || !height) return wrong_command("expected a width and a height in whole pixels, such as 1280x720");
    if (*width == 0 || *height == 0 || *width > longest || *height > longest) {
        return wrong_command("each side must be from 1 to " + std::to_string(longest) + " pixels");
    }
    return Size{static_cast<int>(*width), static_cast<int>(*height)};
}

Result<double> parse_fov(std::string_view text) {
    const Result<double> degrees = parse_number(text);
    if (!degrees) return degrees.error();
    if (*degrees <= 0 || *degrees >= 180) return wrong_command("it must be more than 0 and less than 180 degrees");
    return to_radians(*degrees);
}

Result<Vec3> parse_direction(std::string_view text) {
    Result<Vec3> direction = parse_vec3(text);
    if (direction && *direction == Vec3{}) return wrong_command("a direction may not be zero");
    return direction;
}

Result<std::optional<Cull>> parse_cull(std::string_view text) {
    if (text == "material") return std::optional<Cull>{};
    if (text == "none") return std::optional{Cull::none};
    if (text == "back") return std::optional{Cull::back};
    return wrong_command("expected material, none or back");
}

Result<> add_plane(std::vector<Plane>& planes, std::string_view text) {
    const Result<std::vector<double>> numbers = parse_exactly(text, 4);
    if (!numbers) return numbers.error();
    const Plane plane{{(*numbers)[0], (*numbers)[1], (*numbers)[2]}, (*numbers)[3]};
    if (plane.normal == Vec3{}) return wrong_command("A, B and C may not all be zero");
    planes.push_back(plane);
    return {};
}

// A name may hold an equals sign, and a number cannot.
Result<> add_morph(std::vector<io::MorphWeight>& morphs, std::string_view text) {
    const std::size_t equals = text.rfind('=');
    if (equals == 0 || equals == std::string_view::npos)
        return wrong_command("expected NAME=WEIGHT, such as smile=0.5");
    const Result<double> weight = parse_number(text.substr(equals + 1));
    if (!weight) return weight.error();
    if (std::abs(*weight) > std::numeric_limits<float>::max()) return wrong_command("the weight is too large");
    const std::string name(text.substr(0, equals));
    std::erase_if(morphs, [&](const io::MorphWeight& earlier) { return earlier.name == name; });
    morphs.push_back({name, *weight});
    return {};
}

// The library checks its options before it looks for the file.
Result<std::string> parse_encoding(std::string_view text) {
    if (text.empty()) return wrong_command("a name is missing");
    const Result<io::Model> tried = io::load({}, {.encoding = std::string(text)});
    if (tried || tried.error().code != ErrorCode::invalid_argument) return std::string(text);
    return wrong_command("this system knows no such encoding; CP949, SHIFT_JIS, GBK and CP1251 are usual names");
}

Flag limit_flag(const char* name, const std::string& what, std::uint64_t& limit) {
    return {name, "N", what + " (default " + std::to_string(limit) + ")", store(limit, parse_whole_number)};
}

} // namespace

FlagGroup camera_flags(CameraFlags& target) {
    const auto take_size = [&target](std::string_view text) {
        target.size_given = true;
        return store(target.size, parse_size)(text);
    };
    Flag right_handed = switch_flag("--right-handed", "The default, whatever a scene file says", target.right_handed);
    right_handed.excludes = {"--left-handed"};
    return {"Camera (what is left out frames the whole scene)",
            {{"--eye", "X,Y,Z", "Where the camera is", store(target.eye, parse_vec3)},
             {"--target", "X,Y,Z", "What it looks at", store(target.target, parse_vec3)},
             {"--up", "X,Y,Z", "Which way is up (default 0,1,0)", store(target.up, parse_direction)},
             {"--fov", "DEGREES", "The vertical field of view (default 45)", store(target.fov_y, parse_fov)},
             {.names = "--ortho",
              .value = "HEIGHT",
              .help = "An orthographic view this many units high, instead",
              .take = store(target.ortho_height, parse_positive),
              .excludes = {"--fov"}},
             {"--near", "N", "The distance to the near plane", store(target.near_distance, parse_number)},
             {"--far", "F", "The distance to the far plane", store(target.far_distance, parse_number)},
             {"--size", "WxH", "The size in pixels (default 1280x720)", take_size},
             switch_flag("--left-handed", "The coordinates are left-handed, as in Direct3D", target.left_handed),
             right_handed}};
}

FlagGroup scene_flags(SceneFlags& target) {
    const auto any_text = [](std::string_view text) { return Result<std::string>(std::string(text)); };
    return {"Scene",
            {{"--animation", "NAME_OR_INDEX", "Pose the models by this animation", store(target.animation, any_text)},
             {"--time", "SECONDS", "The moment of that animation, or of the first", store(target.time, parse_number)},
             {.names = "--morph",
              .value = "NAME=WEIGHT",
              .help = "Set a morph target; may be repeated",
              .take = [&target](std::string_view text) { return add_morph(target.morphs, text); },
              .repeats = true},
             {.names = "--clip",
              .value = "A,B,C,D",
              .help = "Keep only where Ax + By + Cz + D >= 0; may be repeated",
              .take = [&target](std::string_view text) { return add_plane(target.clip_planes, text); },
              .repeats = true},
             {"--cull", "material|none|back", "Which faces are not drawn (default material)",
              store(target.cull, parse_cull)},
             {"--encoding", "NAME", "The code page of names, such as CP949 or SHIFT_JIS",
              store(target.encoding, parse_encoding)}}};
}

FlagGroup limit_flags(io::Limits& target) {
    return {"Limits on each file",
            {limit_flag("--max-node-depth", "Levels of nodes", target.node_depth),
             limit_flag("--max-instances", "Parts as placed", target.instances),
             limit_flag("--max-image-pixels", "Pixels of one image", target.image_pixels),
             limit_flag("--max-decompressed-bytes", "Expanded data", target.decompressed_bytes)}};
}

} // namespace pickray::app
