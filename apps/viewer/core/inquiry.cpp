#include "core/inquiry.hpp"

#include "common/explain.hpp"
#include "core/actions.hpp"

#include <numeric>
#include <utility>

namespace pickray::viewer {
namespace {

Explanation explain_item(const Session& session, const Camera& camera, Vec2 cursor, ItemId item) {
    const World& world = session.document.world;
    const app::Item& entry = world.tree()[item];
    if (!world.draws(item)) return {Reason::missed, "It draws nothing itself, so only the outliner selects it."};
    std::vector<std::uint64_t> parts(entry.end - entry.first);
    std::iota(parts.begin(), parts.end(), entry.first);
    const Filter filter = session.filter(app::layer::selectable);
    Explanation why =
        app::explain_parts(world.stage(), camera, cursor, parts, filter, wire_radius(session)).explanation;

    const std::optional<Hit> taken = drawn_at(session, camera, cursor, app::layer::selectable);
    if (taken && world.item_of(taken->user_data) == item) return {Reason::picked, "A click here picks it.", taken};
    if (why.reason == Reason::picked && taken) {
        why = {Reason::occluded,
               "A line or point of '" + world.name(world.item_of(taken->user_data)) + "' takes the click first.",
               why.hit, taken};
    }
    if (why.reason == Reason::hidden && !world.tree().is_shown(item)) {
        why.message = entry.inherited.hidden ? "It is hidden in the outliner." : "Something else is isolated.";
    }
    if (why.reason == Reason::wrong_layer && entry.inherited.locked) why.message = "It is locked in the outliner.";
    if (why.reason == Reason::blocked && why.occluder) {
        why.message = "It is behind '" + world.name(world.item_of(why.occluder->user_data)) + "', which is locked.";
    }
    return why;
}

} // namespace

void toggle_inquiry(Session& session) {
    Document& document = session.document;
    const std::optional<Inquiry> last = std::exchange(document.inquiry, std::nullopt);
    if (document.selection.empty() && !last) return ask_for_selection(session);
    if (document.selection.empty() || (last && last->item == document.selection.active())) return;
    document.inquiry = {document.selection.active()};
}

void answer_inquiry(Session& session) {
    Document& document = session.document;
    if (!document.inquiry) return;
    document.inquiry->answer.reset();
    const std::optional<Camera> camera = session.camera();
    const std::optional<Vec2> cursor = session.cursor_in_question();
    if (!camera || !cursor) return;
    Explanation why = explain_item(session, *camera, *cursor, document.inquiry->item);
    if (session.options.classic) why.message = "Classic picking goes by boxes. With exact picking: " + why.message;
    document.inquiry->answer = std::move(why);
}

} // namespace pickray::viewer
