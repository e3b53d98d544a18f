#include "common/console.hpp"
#include "common/edit/scene_text.hpp"
#include "common/output_file.hpp"
#include "common/quoting.hpp"
#include "common/values.hpp"

#include <nlohmann/json.hpp>
#include <utf8.h>

#include <cmath>
#include <initializer_list>

// The layout is for people and for line-by-line comparison: a node is one line, and defaults are left out.
namespace pickray::app {
namespace {

using Lines = std::vector<std::string>;

std::string joined(const Lines& pieces, const char* between) {
    std::string text;
    for (const std::string& piece : pieces) text.append(text.empty() ? "" : between).append(piece);
    return text;
}

std::string on_one_line(const Lines& members) { return "{" + joined(members, ", ") + "}"; }

std::string block(const char* open, const Lines& pieces, const char* close, std::size_t depth) {
    if (pieces.empty()) return std::string(open) + close;
    const std::string line = "\n" + std::string(2 * depth, ' ');
    return open + line + "  " + joined(pieces, ("," + line + "  ").c_str()) + line + close;
}

std::string json_text(const std::string& text) { return nlohmann::ordered_json(text).dump(); }

/// The shortest text that gives the same double.
std::string json_number(double value) {
    std::string text = nlohmann::ordered_json(value == 0 ? 0.0 : value).dump();
    if (text.ends_with(".0")) text.resize(text.size() - 2);
    return text;
}

std::string json_list(std::initializer_list<double> values) {
    Lines pieces;
    for (const double value : values) pieces.push_back(json_number(value));
    return "[" + joined(pieces, ", ") + "]";
}

std::string json_vector(Vec3 v) { return json_list({v.x, v.y, v.z}); }

void put(Lines& members, const std::string& key, const std::string& value) {
    members.push_back(json_text(key) + ": " + value);
}

void put_flag(Lines& members, const char* key, bool value) {
    if (value) put(members, key, "true");
}

void put_edit(Lines& members, const Edit& edit) {
    const Adjustment& own = edit.adjustment;
    const Adjustment none;
    const auto [x, y, z, w] = own.rotation;
    if (own.translation != none.translation) put(members, "translation", json_vector(own.translation));
    if (own.rotation != none.rotation) put(members, "rotation", json_list({x, y, z, w}));
    if (own.scale != none.scale) put(members, "scale", json_vector(own.scale));
    if (own.shear != none.shear) put(members, "shear", json_vector(own.shear));
    put_flag(members, "hidden", edit.marks.hidden);
    put_flag(members, "locked", edit.marks.locked);
    put_flag(members, "isolated", edit.marks.isolated);
    put_flag(members, "deleted", edit.marks.deleted);
}

std::string among_text(const Among& among) {
    Lines members;
    put(members, "index", std::to_string(among.index));
    put(members, "count", std::to_string(among.count));
    if (among.place) put(members, "place", json_vector(*among.place));
    if (among.primitives) put(members, "primitives", std::to_string(*among.primitives));
    return on_one_line(members);
}

std::string node_text(const SavedNode& node) {
    Lines members;
    put_flag(members, "instance", node.instance);
    if (!node.instance) put(members, "name", json_text(node.name));
    if (node.parent) put(members, "parent", std::to_string(*node.parent));
    if (node.among) put(members, "among", among_text(*node.among));
    put_flag(members, "copy", node.copy);
    put_edit(members, node.edit);
    return on_one_line(members);
}

std::string animation_text(const SavedAnimation& animation) {
    Lines members;
    put(members, "name", json_text(animation.name));
    if (animation.among.count > 1) put(members, "among", among_text(animation.among));
    put(members, "time", json_number(animation.time));
    return on_one_line(members);
}

std::string model_text(const SavedModel& model) {
    Lines members;
    put_flag(members, "demo", model.path.empty());
    if (!model.path.empty()) put(members, "path", json_text(model.path));
    if (!model.encoding.empty()) put(members, "encoding", json_text(model.encoding));
    put_edit(members, model.edit);
    if (model.animation) put(members, "animation", animation_text(*model.animation));
    Lines morphs;
    for (const io::MorphWeight& morph : model.morphs) put(morphs, morph.name, json_number(morph.weight));
    if (!morphs.empty()) put(members, "morphs", block("{", morphs, "}", 3));
    Lines nodes;
    for (const SavedNode& node : model.nodes) nodes.push_back(node_text(node));
    if (!nodes.empty()) put(members, "nodes", block("[", nodes, "]", 3));
    return block("{", members, "}", 2);
}

std::string camera_text(const SavedCamera& camera) {
    Lines members;
    put(members, "eye", json_vector(camera.eye));
    put(members, "target", json_vector(camera.target));
    put(members, "up", json_vector(camera.up));
    if (camera.ortho_height) {
        put(members, "ortho", json_number(*camera.ortho_height));
    } else if (camera.fov_y) {
        // So that 45 degrees come back from radians as 45.
        put(members, "fov", json_number(std::round(*camera.fov_y / to_radians(1) * 1e12) / 1e12));
    }
    if (camera.near_distance) put(members, "near", json_number(*camera.near_distance));
    if (camera.far_distance) put(members, "far", json_number(*camera.far_distance));
    if (const std::optional<Size>& size = camera.size)
        put(members, "size", json_list({static_cast<double>(size->width), static_cast<double>(size->height)}));
    put_flag(members, "left_handed", camera.left_handed);
    return block("{", members, "}", 1);
}

} // namespace

Result<> write_scene_file(const std::filesystem::path& file, const SavedScene& scene) {
    const auto refusal = [&](const std::string& cause) {
        return Error{ErrorCode::unreadable_file, to_utf8(file) + ": cannot be saved: " + cause};
    };
    Lines models;
    for (const SavedModel& model : scene.models) {
        for (const std::string* name : {&model.path, &model.encoding}) {
            if (!utf8::is_valid(name->begin(), name->end()))
                return refusal("the name " + in_quotes(*name) + " is not Unicode");
        }
        models.push_back(model_text(model));
    }
    Lines members;
    put(members, "format", json_text(scene_format));
    put(members, "version", std::to_string(scene_version));
    if (scene.camera) put(members, "camera", camera_text(*scene.camera));
    put(members, "models", block("[", models, "]", 1));
    const std::string text = block("{", members, "}", 0) + "\n";

    if (const Result<SavedScene> again = parse_scene(text); !again) return refusal(again.error().message);
    if (const std::error_code failure = write_whole_file(file, text)) return refusal(failure.message());
    return {};
}

} // namespace pickray::app
