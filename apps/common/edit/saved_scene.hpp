#pragma once

#include "common/edit/item.hpp"
#include "common/flags.hpp"

#include <pickray/io/model.hpp>
#include <pickray/result.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// What a scene file says, member by member: see docs/scene-file.md. Nothing here opens a model.
namespace pickray::app {

inline constexpr const char* scene_extension = ".pickray";

/// Which of several that have one name.
struct Among {
    std::uint64_t index = 0;
    std::uint64_t count = 1;
    std::optional<Vec3> place{};
    std::optional<std::uint64_t> primitives{};
};

struct SavedNode {
    std::optional<std::size_t> parent; ///< An earlier one of the same list; left out, the model.
    bool instance = false;
    std::string name;
    std::optional<Among> among;
    bool copy = false;
    Edit edit;
};

struct SavedAnimation {
    std::string name;
    Among among;
    double time = 0;
};

struct SavedModel {
    std::string path; ///< Empty for the demo scene.
    std::string encoding;
    Edit edit;
    std::optional<SavedAnimation> animation;
    std::vector<io::MorphWeight> morphs;
    std::vector<SavedNode> nodes;
};

struct SavedCamera {
    Vec3 eye;
    Vec3 target;
    Vec3 up{0, 1, 0};
    std::optional<double> fov_y{}; ///< In radians. It is not saved with an `ortho_height`.
    std::optional<double> ortho_height{};
    /// Left out, the planes are fitted to the scene.
    std::optional<double> near_distance{};
    std::optional<double> far_distance{};
    std::optional<Size> size{};
    bool left_handed = false;
};

struct SavedScene {
    std::vector<SavedModel> models;
    std::optional<SavedCamera> camera;
};

/// Whether `file` is meant as a scene file, sound or not, and not as a model: by its content, then by its extension.
[[nodiscard]] bool is_scene_file(const std::filesystem::path& file);

/// An error names the file and the member.
Result<SavedScene> read_scene_file(const std::filesystem::path& file);

/// Replaces `file` only once the new one is whole, and only with what can be read again.
Result<> write_scene_file(const std::filesystem::path& file, const SavedScene& scene);

/// `flags`, with what they leave out taken from `saved`.
[[nodiscard]] CameraFlags with_saved_camera(CameraFlags flags, const std::optional<SavedCamera>& saved);

} // namespace pickray::app
