#pragma once

#include "common/flags.hpp"

#include <pickray/io.hpp>
#include <pickray/scene.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pickray::app {

/// The layers of a stage's scene. A filter that names none sees all that is drawn.
namespace layer {
inline constexpr std::uint64_t drawn = 1;      ///< Every object.
inline constexpr std::uint64_t selectable = 2; ///< What clicks, snaps and regions do not pass through.
inline constexpr std::uint64_t hoverable = 4;
inline constexpr std::uint64_t thin = 8; ///< Lines and points.
/// What the user has locked, in place of `selectable` and `hoverable`. It is for `Filter::occluder_layers`.
inline constexpr std::uint64_t locked = 16;
} // namespace layer

/// Whether `part` is a surface that is blended with what lies behind it.
[[nodiscard]] bool is_blended(const io::Part& part);

/// The layers of an object that is not locked.
[[nodiscard]] std::uint64_t layers_of(const io::Object& object);

/// A model, and where its objects are in a scene.
struct StagedModel {
    std::string file; ///< As it was given, in UTF-8; empty for the demo scene.
    io::Model model;
    io::Moment moment{}; ///< The pose that it is in.
};

/// An object of the scene: one part of one instance of a node.
struct StagedPiece {
    std::size_t model = 0;  ///< Among `Stage::models`.
    std::size_t object = 0; ///< Among that model's `objects()`.
    Placement placement;    ///< As it is drawn and picked.
    ObjectId id{};
};

/// Several models in one scene. User data counts the pieces from 0: by model, node, instance and part, then as added.
///
/// Of coincident surfaces, a blended one is drawn over an opaque one and over those blended before it. Picks prefer the
/// lower id, so ids ascend in that order, from the top down, and not with the user data.
struct Stage {
    Scene scene;
    std::vector<StagedModel> models;
    std::vector<StagedPiece> pieces{}; ///< By user data.

    /// Puts `added` in the scene and after `pieces`, or on an error none of them. An instance comes with all its parts,
    /// in order. Left out, `cull` is as each material says.
    Result<> add(std::vector<StagedPiece> added, std::optional<Cull> cull);
    /// Gives the models the moments that --animation, --time and --morph ask for, without posing any piece. An
    /// animation or a morph that no model has is a `wrong_command`; a model that lacks it stays as it is.
    Result<> choose_moments(const SceneFlags& flags);

    /// The number of the scene's objects, which `user_data` must be under in the calls below.
    [[nodiscard]] std::uint64_t size() const;
    [[nodiscard]] const StagedModel& model(std::uint64_t user_data) const;
    [[nodiscard]] const io::Object& object(std::uint64_t user_data) const;
    [[nodiscard]] ObjectId id(std::uint64_t user_data) const;
    [[nodiscard]] const Placement& placement(std::uint64_t user_data) const;

    /// A person's object is one instance of a node, and the scene has an object for each of its parts. They have
    /// the user data from `first` up to `end`.
    struct Parts {
        std::uint64_t first = 0;
        std::uint64_t end = 0;
    };
    [[nodiscard]] Parts parts_with(std::uint64_t user_data) const;

    /// The name of the hit part's material, and of the joint that moves the place most. Empty where there is none.
    [[nodiscard]] const std::string& material_at(const Hit& hit) const;
    [[nodiscard]] std::string joint_at(const Hit& hit) const;

    /// Those of all the models, each once.
    [[nodiscard]] io::Names names() const;

    /// What a view of everything should hold: all that is visible, or if nothing is, all that is hidden.
    [[nodiscard]] Box bounds_to_frame(Fit fit) const;

    /// The loaders' warnings, each with its file's name.
    [[nodiscard]] std::vector<std::string> warnings() const;
};

/// `io::load` after a trial, with errors that blame the file and not the command. An empty path is no file, and not the
/// demo scene.
Result<io::Model> load_model(const std::filesystem::path& file, const io::LoadOptions& options);

/// `options` for the `index`-th of `count` files, so that progress runs from 0 to 1 once over them all.
[[nodiscard]] io::LoadOptions share_of_progress(io::LoadOptions options, std::size_t index, std::size_t count);

/// Loads the models `files`, or with none the demo scene, as `flags` say. It takes less memory than an `Editor`.
Result<Stage> load_stage(std::span<const std::filesystem::path> files, const SceneFlags& flags,
                         const io::LoadOptions& options = {});

} // namespace pickray::app
