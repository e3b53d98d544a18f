#pragma once

#include "common/flags.hpp"

#include <pickray/io.hpp>
#include <pickray/scene.hpp>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace pickray::app {

/// A model, and where its objects are in a scene.
struct StagedModel {
    std::string file; ///< As it was given, in UTF-8; empty for the demo scene.
    io::Model model;
    io::Moment moment;                 ///< The pose that it was added in.
    std::uint64_t first_user_data = 0; ///< The i-th of `model.objects()` has this plus i.
    std::vector<ObjectId> ids;         ///< One for each of `model.objects()`.
};

/// Several models in one scene. User data counts the scene's objects from 0: by model, node, instance and part.
struct Stage {
    Scene scene;
    std::vector<StagedModel> models;

    /// The number of the scene's objects, which `user_data` must be under in the calls below.
    [[nodiscard]] std::uint64_t size() const;
    [[nodiscard]] const StagedModel& model(std::uint64_t user_data) const;
    [[nodiscard]] const io::Object& object(std::uint64_t user_data) const;
    [[nodiscard]] ObjectId id(std::uint64_t user_data) const;

    /// A person's object is one instance of a node, and the scene has an object for each of its parts. They have
    /// the user data from `first` up to `end`.
    struct Parts {
        std::uint64_t first = 0;
        std::uint64_t end = 0;
    };
    [[nodiscard]] Parts parts_with(std::uint64_t user_data) const;

    /// The loaders' warnings, each with its file's name.
    [[nodiscard]] std::vector<std::string> warnings() const;
};

/// Loads `files`, or with none the demo scene, posed and culled as `flags` say. Progress runs from 0 to 1 once over
/// all the files. An animation that no model has is a `wrong_command`; a model that lacks it stays at rest.
Result<Stage> load_stage(std::span<const std::filesystem::path> files, const SceneFlags& flags,
                         const io::LoadOptions& options = {});

} // namespace pickray::app
