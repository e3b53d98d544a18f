#include "core/drags.hpp"

#include "core/actions.hpp"
#include "core/picking.hpp"

#include <pickray/drag.hpp>

#include <utility>

namespace pickray::viewer {
namespace {

class Orbit final : public Gesture {
public:
    explicit Orbit(Vec3 pivot) : pivot_(pivot) {}

    void follow(Session& session, const Camera&, const PointerEvent& drag) override {
        session.document.navigator.orbit(pivot_, drag.delta / session.surface.ui_scale);
    }
    void finish(Session& session) override { log_view(session); }

private:
    Vec3 pivot_;
};

class Pan final : public Gesture {
public:
    explicit Pan(Vec3 grabbed) : grabbed_(grabbed) {}

    void follow(Session& session, const Camera&, const PointerEvent& drag) override {
        session.document.navigator.pan(grabbed_, drag.delta / session.surface.cursor_size().y);
    }
    void finish(Session& session) override { log_view(session); }

private:
    Vec3 grabbed_;
};

class MoveSelection final : public Gesture {
public:
    MoveSelection(const Document& document, const Drag& drag)
        : drag_(drag), move_(document.world, selected_entities(document)) {}

    void follow(Session& session, const Camera& camera, const PointerEvent& drag) override {
        move_.shift = drag_.update(camera, drag.cursor);
        session.check(move_.apply(session.document.world));
    }
    void finish(Session& session) override {
        if (move_.shift == Vec3{}) return;
        session.log.add("move", {{"objects", names_of(session.document.world, move_.entities)},
                                 {"offset", numbers_of(move_.shift)}});
        session.document.history.record(std::move(move_));
    }
    void abandon(Session& session) override { session.check(move_.revert(session.document.world)); }

private:
    Drag drag_;
    Move move_;
};

class SlideSection final : public Gesture {
public:
    SlideSection(const Section& section, const Drag& drag) : start_(section), drag_(drag) {}

    void follow(Session& session, const Camera& camera, const PointerEvent& drag) override {
        session.document.section = start_;
        session.document.section->slide_to(start_.position + drag_.update(camera, drag.cursor)[start_.axis]);
    }
    void finish(Session& session) override { log_section(session); }
    void abandon(Session& session) override { session.document.section = start_; }

private:
    Section start_;
    Drag drag_;
};

class DrawRegion final : public Gesture {
public:
    explicit DrawRegion(SelectMode mode) : mode_(mode) {}

    void follow(Session& session, const Camera&, const PointerEvent& drag) override {
        std::vector<Vec2>& outline = session.document.region;
        const Vec2 from = drag.press_cursor;
        const Vec2 to = drag.cursor;
        if (session.options.tool == Tool::box) {
            outline = {from, {to.x, from.y}, to, {from.x, to.y}};
            return;
        }
        if (outline.empty()) outline.push_back(from);
        if (outline.back() == to) return;
        outline.push_back(to);
        session.log.add("lasso", {{"cursor", std::vector{to.x, to.y}}});
    }

    void finish(Session& session) override {
        const std::vector<Vec2> outline = std::exchange(session.document.region, {});
        const std::optional<Camera> camera = session.camera();
        if (!camera || outline.empty()) return;
        const Result<Region> region =
            session.options.tool == Tool::box ? Region::box(outline[0], outline[2]) : Region::lasso(outline);
        // A lasso of one stroke is no region, and holds nothing.
        change_selection(session, mode_, region ? items_in(session, *camera, *region) : std::vector<Selected>{},
                         "select");
    }

    void abandon(Session& session) override { session.document.region.clear(); }

private:
    SelectMode mode_;
};

std::unique_ptr<Gesture> begin_section(const Session& session, const Camera& camera, Vec2 cursor) {
    if (!over_section_handle(session, camera, cursor)) return nullptr;
    const Section& section = *session.document.section;
    const Result<Drag> drag = Drag::along_axis(camera, cursor, section.center(), section.direction());
    return drag ? std::make_unique<SlideSection>(section, *drag) : nullptr;
}

// A selection that something hides is drawn through it, so it can be taken hold of through it too.
std::unique_ptr<Gesture> begin_move(Session& session, const Camera& camera, Vec2 cursor, Modifiers modifiers) {
    const Document& document = session.document;
    if (session.options.tool != Tool::pointer || session.options.grain != Grain::objects) return nullptr;
    for (const Hit& hit : probe_all(session, camera, cursor)) {
        if (!document.selection.contains(hit.object)) continue;
        const Vec3 normal = modifiers.shift ? document.navigator.up() : document.navigator.forward();
        const Result<Drag> drag = Drag::on_plane(camera, cursor, hit.position, normal);
        return drag ? std::make_unique<MoveSelection>(document, *drag) : nullptr;
    }
    return nullptr;
}

} // namespace

std::unique_ptr<Gesture> begin_gesture(Session& session, const Camera& camera, const PointerEvent& start,
                                       Modifiers modifiers) {
    const Vec2 cursor = start.press_cursor;
    if (start.button == PointerButton::left) {
        if (std::unique_ptr<Gesture> slide = begin_section(session, camera, cursor)) return slide;
        if (session.options.tool == Tool::box || session.options.tool == Tool::lasso) {
            return std::make_unique<DrawRegion>(select_mode(modifiers));
        }
        if (std::unique_ptr<Gesture> move = begin_move(session, camera, cursor, modifiers)) return move;
    }
    const Vec3 point = point_at(session, camera, cursor);
    if (start.button == PointerButton::middle || modifiers.shift) return std::make_unique<Pan>(point);
    const bool on_something = start.press_hit || drawn_at(session, camera, cursor);
    return std::make_unique<Orbit>(on_something ? point : session.document.navigator.middle(session.opening()));
}

SelectMode select_mode(Modifiers modifiers) {
    if (modifiers.control) return modifiers.shift ? SelectMode::subtract : SelectMode::toggle;
    return modifiers.shift ? SelectMode::add : SelectMode::replace;
}

bool over_section_handle(const Session& session, const Camera& camera, Vec2 cursor) {
    if (!session.document.section) return false;
    const std::optional<Vec2> handle = camera.cursor_at(session.document.section->center());
    return handle && length(*handle - cursor) <= 1.5 * section_handle_radius * session.surface.ui_scale;
}

} // namespace pickray::viewer
