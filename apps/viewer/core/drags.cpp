#include "core/drags.hpp"

#include "core/actions.hpp"
#include "core/handles.hpp"
#include "core/picking.hpp"

#include <pickray/drag.hpp>

#include <cmath>
#include <numbers>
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
        change_selection(session, mode_, region ? choice_in(session, *camera, *region) : Choice{}, "select");
    }

    void abandon(Session& session) override { session.document.region.clear(); }

private:
    SelectMode mode_;
};

/// What a brush covers on its way between two cursors.
Result<Region> swept(Vec2 from, Vec2 to, double radius) {
    if (from == to) return Region::circle(to, radius);
    constexpr int steps = 16;
    const double heading = std::atan2(to.y - from.y, to.x - from.x);
    std::vector<Vec2> outline;
    for (int i = 0; i < 2 * (steps + 1); ++i) {
        const double angle = heading + std::numbers::pi * (static_cast<double>(i > steps ? i - 1 : i) / steps - 0.5);
        outline.push_back((i > steps ? from : to) + Vec2{std::cos(angle), std::sin(angle)} * radius);
    }
    return Region::lasso(outline);
}

/// Selects as it goes. Passing over a thing twice must not toggle it back, so Ctrl subtracts.
class Brush final : public Gesture {
public:
    Brush(Session& session, Vec2 start, Modifiers modifiers)
        : selection_(session.document.selection), elements_(session.document.elements), last_(start),
          mode_(modifiers.control ? SelectMode::subtract : SelectMode::add) {
        if (!modifiers.control && !modifiers.shift) change_selection(session, SelectMode::replace, {}, nullptr);
    }

    void paint(Session& session, const Camera& camera, Vec2 to) {
        const double radius = session.options.brush_radius * session.surface.ui_scale;
        const Result<Region> region = swept(std::exchange(last_, to), to, radius);
        if (region) change_selection(session, mode_, choice_in(session, camera, *region), nullptr);
    }

    void follow(Session& session, const Camera& camera, const PointerEvent& drag) override {
        // Moves that are small beside the brush add little, and a mouse may report a thousand in a second.
        ahead_ = drag.cursor;
        if (length(drag.cursor - last_) > session.options.brush_radius / 2) paint(session, camera, drag.cursor);
    }
    void settle(Session& session) override {
        const std::optional<Camera> camera = session.camera();
        if (camera && ahead_ && *ahead_ != last_) paint(session, *camera, *ahead_);
    }
    void finish(Session& session) override {
        settle(session);
        log_selection(session, "select");
    }
    void abandon(Session& session) override {
        const std::span<const ItemId> items = selection_.items();
        change_selection(session, SelectMode::replace, {{items.begin(), items.end()}}, nullptr);
        session.document.elements = elements_;
    }

private:
    ItemSelection selection_;
    SelectionSet elements_;
    Vec2 last_;
    std::optional<Vec2> ahead_;
    SelectMode mode_;
};

std::unique_ptr<Gesture> begin_section(const Session& session, const Camera& camera, Vec2 cursor) {
    if (!over_section_handle(session, camera, cursor)) return nullptr;
    const Section& section = *session.document.section;
    const Result<Drag> drag = Drag::along_axis(camera, cursor, section.center(), section.direction());
    return drag ? std::make_unique<SlideSection>(section, *drag) : nullptr;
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
        if (session.options.tool == Tool::brush) return std::make_unique<Brush>(session, cursor, modifiers);
        if (std::unique_ptr<Gesture> move = begin_transform(session, camera, cursor, modifiers)) return move;
    }
    const Vec3 point = point_at(session, camera, cursor);
    if (start.button == PointerButton::middle || modifiers.shift) return std::make_unique<Pan>(point);
    const bool on_something = start.press_hit || drawn_at(session, camera, cursor);
    return std::make_unique<Orbit>(on_something ? point : session.document.navigator.middle(session.opening()));
}

void dab(Session& session, const Camera& camera, Vec2 cursor, Modifiers modifiers) {
    Brush brush(session, cursor, modifiers);
    brush.paint(session, camera, cursor);
    brush.finish(session);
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
