#pragma once

#include "core/session.hpp"

// Opening, adding, saving and closing, with the question that comes before unsaved edits are lost.
namespace pickray::viewer {

/// Starts to load `files`, or with none the demo scene. They replace the open models once they have loaded.
void open_files(Session& session, std::vector<std::filesystem::path> files);
/// Starts to load models that will join the open ones.
void add_files(Session& session, std::vector<std::filesystem::path> files);
void close_window(Session& session);

enum class Answer { save, discard, cancel };
/// To `Session::leaving`.
void answer(Session& session, Answer choice);

/// Where `save` writes without asking.
[[nodiscard]] std::optional<std::filesystem::path> save_target(const Session& session);
/// With no target, shows the page that asks for one.
void save(Session& session);
/// To a file that the user has named, which from then on is the target. Asks before it replaces another than the
/// scene's own.
void save_as(Session& session, const std::filesystem::path& file);
/// To `Session::replacing`.
void answer_replacing(Session& session, bool replace);

/// What to call the scene: its file, or its models, as in "fox.glb and 2 more".
[[nodiscard]] std::string scene_label(const World& world);

} // namespace pickray::viewer
