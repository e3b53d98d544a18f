#include "core/document.hpp"

namespace pickray::viewer {

Document::Document(Loaded loaded)
    : world(std::move(loaded.world)), navigator(loaded.navigator), clip_planes(std::move(loaded.clip_planes)),
      opened_bounds(world.stage().bounds_to_frame(Fit::tight)), beside_panel(loaded.beside_panel) {
    playback.follow(world);
    set_origin(std::move(loaded.files), std::move(loaded.flags));
}

void Document::follow_edits() {
    const auto is_deleted = [&](ItemId item) { return world.tree()[item].inherited.deleted; };
    ++edit_count;
    playback.follow(world);
    selection.follow(world.tree());
    std::vector<ObjectId> gone;
    for (const Selected& entry : elements.items()) {
        if (is_deleted(world.item_of(entry.user_data))) gone.push_back(entry.object);
    }
    elements.apply(SelectMode::subtract, gone);
    if (inquiry && is_deleted(inquiry->item)) inquiry.reset();
    cycling = {};
}

void Document::set_origin(std::vector<std::filesystem::path> files, app::SceneFlags flags) {
    origin = {std::move(files), std::move(flags), {}};
    for (const app::StagedModel& staged : world.stage().models) origin.moments.push_back(staged.moment);
}

} // namespace pickray::viewer
