#include "common/console.hpp"
#include "common/edit/json_input.hpp"
#include "common/edit/scene_text.hpp"
#include "common/values.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <limits>
#include <system_error>

namespace pickray::app {
namespace {

Edit read_edit(const Member& entry, std::vector<std::string_view> other_keys) {
    other_keys.insert(other_keys.end(), {"translation", "rotation", "scale", "shear", "hidden", "locked", "isolated"});
    entry.allow_only(other_keys);
    Adjustment adjustment;
    if (const Member translation = entry["translation"]) adjustment.translation = translation.vector();
    if (const Member rotation = entry["rotation"]) {
        std::copy_n(rotation.numbers(4).begin(), 4, adjustment.rotation.begin());
        const auto [x, y, z, w] = adjustment.rotation;
        const double size = x * x + y * y + z * z + w * w;
        if (!(size > 1e-100 && size < 1e100)) rotation.refuse("must be a quaternion, such as [0, 0, 0, 1]");
    }
    if (const Member scale = entry["scale"]) {
        adjustment.scale = scale.vector();
        if (!is_sound({.scale = adjustment.scale})) scale.refuse("may not be zero along any axis");
    }
    if (const Member shear = entry["shear"]) adjustment.shear = shear.vector();
    if (!is_sound(adjustment)) entry.refuse("has a scale or a shear that is too large");
    return {adjustment,
            {entry["hidden"].flag(), entry["locked"].flag(), entry["isolated"].flag(), entry["deleted"].flag()}};
}

Among read_among(const Member& entry, const std::vector<std::string_view>& keys) {
    entry.allow_only(keys);
    Among among{entry["index"].whole(), entry["count"].whole()};
    if (among.index >= among.count) entry["index"].refuse("must be less than the count");
    if (const Member place = entry["place"]) among.place = place.vector();
    if (const Member primitives = entry["primitives"]) among.primitives = primitives.whole();
    return among;
}

SavedNode read_node(const Member& entry, std::size_t index) {
    SavedNode node;
    node.edit = read_edit(entry, {"name", "instance", "parent", "among", "copy", "deleted"});
    node.instance = entry["instance"].flag();
    if (node.instance && entry["name"]) entry["name"].refuse("may not be given for an instance");
    if (!node.instance) node.name = entry["name"].text();
    if (const Member parent = entry["parent"]) {
        if (parent.whole() >= index) parent.refuse("must be the position of an earlier entry, counted from 0");
        node.parent = static_cast<std::size_t>(parent.whole());
    }
    if (node.instance || entry["among"])
        node.among = read_among(entry["among"], {"index", "count", "place", "primitives"});
    node.copy = entry["copy"].flag();
    return node;
}

SavedAnimation read_animation(const Member& entry) {
    entry.allow_only({"name", "among", "time"});
    return {entry["name"].text(), entry["among"] ? read_among(entry["among"], {"index", "count"}) : Among{},
            entry["time"] ? entry["time"].number() : 0};
}

SavedModel read_model(const Member& entry) {
    SavedModel model;
    model.edit = read_edit(entry, {"path", "demo", "encoding", "animation", "morphs", "nodes"});
    if (const Member path = entry["path"]; !entry["demo"].flag()) {
        model.path = path.text();
        if (model.path.empty() || model.path.find('\0') != std::string::npos) path.refuse("must name a file");
    } else if (path) {
        path.refuse("may not be given for the demo scene");
    }
    if (const Member encoding = entry["encoding"]) model.encoding = encoding.text();
    if (const Member animation = entry["animation"]) model.animation = read_animation(animation);
    if (const Member morphs = entry["morphs"]) {
        for (const std::string& name : morphs.keys()) {
            const double weight = morphs[name].number();
            if (std::abs(weight) > std::numeric_limits<float>::max()) morphs[name].refuse("is too large");
            model.morphs.push_back({name, weight});
        }
    }
    if (const Member nodes = entry["nodes"]) {
        for (const Member& node : nodes.elements()) model.nodes.push_back(read_node(node, model.nodes.size()));
    }
    return model;
}

void read_lens(const Member& entry, SavedCamera& camera) {
    if (const Member fov = entry["fov"]) {
        if (fov.number() <= 0 || fov.number() >= 180) fov.refuse("must be more than 0 and less than 180 degrees");
        camera.fov_y = to_radians(fov.number());
    }
    if (const Member ortho = entry["ortho"]) {
        if (camera.fov_y) ortho.refuse("may not be given with \"fov\"");
        if (ortho.number() <= 0) ortho.refuse("must be more than 0");
        camera.ortho_height = ortho.number();
    }
    const auto plane = [&](const Member& distance) -> std::optional<double> {
        if (!distance) return std::nullopt;
        if (!camera.ortho_height && distance.number() <= 0) distance.refuse("must be more than 0 without \"ortho\"");
        return distance.number();
    };
    camera.near_distance = plane(entry["near"]);
    camera.far_distance = plane(entry["far"]);
    if (camera.near_distance && camera.far_distance && *camera.far_distance <= *camera.near_distance)
        entry["far"].refuse("must be more than \"near\"");
}

SavedCamera read_saved_camera(const Member& entry) {
    entry.allow_only({"eye", "target", "up", "fov", "ortho", "near", "far", "size", "left_handed"});
    SavedCamera camera{entry["eye"].vector(), entry["target"].vector()};
    if (camera.eye == camera.target) entry["target"].refuse("may not be the same point as \"eye\"");
    if (const Member up = entry["up"]) camera.up = up.vector();
    if (camera.up == Vec3{}) entry["up"].refuse("may not be zero");
    read_lens(entry, camera);
    if (const Member size = entry["size"]) {
        const std::vector<double> sides = size.numbers(2);
        for (const Member& side : size.elements()) {
            if (side.whole() < 1 || side.whole() > 1'000'000) side.refuse("must be from 1 to 1000000 pixels");
        }
        camera.size = Size{static_cast<int>(sides[0]), static_cast<int>(sides[1])};
    }
    camera.left_handed = entry["left_handed"].flag();
    return camera;
}

SavedScene read_scene(const Member& top) {
    // First, since a later version may well have other members.
    const Member version = top["version"];
    if (version.number() > scene_version) {
        const std::string given = version.number() == std::floor(version.number()) && version.number() < 1e15
                                      ? std::to_string(version.whole())
                                      : nlohmann::ordered_json(version.number()).dump();
        top.refuse("is a scene file of version " + given + ", from a newer pickray; this one reads version " +
                       std::to_string(scene_version),
                   ErrorCode::unsupported);
    }
    if (version.number() != scene_version) version.refuse("must be " + std::to_string(scene_version));
    const std::vector<Member> models = top["models"].elements();
    top.allow_only({"format", "version", "camera", "models"});
    if (const Member format = top["format"]; format && format.text() != scene_format)
        format.refuse(std::string("must be \"") + scene_format + '"');

    SavedScene scene;
    if (const Member camera = top["camera"]) scene.camera = read_saved_camera(camera);
    for (const Member& model : models) scene.models.push_back(read_model(model));
    return scene;
}

/// Up to about `most` bytes of a regular file, decoded. Anything else might be used up by looking at it.
Result<std::string> read_start(const std::filesystem::path& file, std::size_t most) {
    std::error_code failure;
    if (!std::filesystem::is_regular_file(file, failure)) {
        return Error{ErrorCode::unreadable_file,
                     std::filesystem::exists(file, failure) ? "it is not a regular file" : "no such file"};
    }
    std::ifstream stream(file, std::ios::binary);
    std::string bytes;
    std::array<char, 1 << 14> block{};
    while (stream && bytes.size() < most) {
        stream.read(block.data(), block.size());
        bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    }
    if (!stream && !stream.eof()) return Error{ErrorCode::unreadable_file, "it cannot be read"};
    return decoded_text(std::move(bytes));
}

} // namespace

Result<SavedScene> parse_scene(const std::string& text) {
    if (text.find_first_not_of(" \t\r\n") == std::string::npos)
        return Error{ErrorCode::malformed_file, "the file is empty"};
    const JsonSurvey survey = survey_json(text);
    if (survey.fault) return Error{ErrorCode::malformed_file, *survey.fault};
    try {
        const auto json = nlohmann::ordered_json::parse(text);
        SavedScene scene = read_scene(Member(&json));
        if (survey.repeated) Member(nullptr, *survey.repeated).refuse("is given twice");
        return scene;
    } catch (const Error& error) {
        return error;
    }
}

Result<SavedScene> read_scene_file(const std::filesystem::path& file) {
    const Result<std::string> text = read_start(file, std::numeric_limits<std::size_t>::max());
    Result<SavedScene> scene = text ? parse_scene(*text) : text.error();
    if (!scene) return Error{scene.error().code, to_utf8(file) + ": " + scene.error().message};
    return scene;
}

bool is_scene_file(const std::filesystem::path& file) {
    std::string extension = to_utf8(file.extension());
    for (char& c : extension) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;

    // glTF may be named .json too, and say so only at its end. Under any other name, a scene says so at its start.
    for (const std::size_t most : {std::size_t{1} << 16, std::numeric_limits<std::size_t>::max()}) {
        const Result<std::string> text = read_start(file, most);
        if (!text) break;
        const JsonSurvey survey = survey_json(*text);
        if (survey.keys.contains("asset")) return false;
        if (survey.format == scene_format || survey.keys.contains("models")) return true;
        // What is left may be faulty JSON, for which the message should come from the right reader.
        const auto mentions = [&](const char* word) { return text->find(word) != std::string::npos; };
        if (extension != ".json" || mentions("\"asset\"") || (survey.keys.empty() && !mentions("\"models\""))) break;
        if (most == std::numeric_limits<std::size_t>::max()) return true;
    }
    return extension == scene_extension;
}

} // namespace pickray::app
