#pragma once

#include "core/session.hpp"

// The viewer's questions to the scene, each as the options say it should be asked.
namespace pickray::viewer {

/// Who asks. A file may let hovering or clicks pass through an object, each apart from the other.
enum class Purpose { hover, click };

/// What a click or a region takes: items in `Grain::objects`, and otherwise elements.
struct Choice {
    std::vector<ItemId> items{};
    std::vector<Selected> elements{};
};

/// How near the cursor a line or a point is found, and how near something attracts a snap, in cursor units.
[[nodiscard]] double wire_radius(const Session& session);
[[nodiscard]] double snap_radius(const Session& session);
/// For measuring, and for moving onto things.
[[nodiscard]] SnapOptions snap_options(const Session& session);

/// What is found at `cursor`: a snapped point for the measuring tool, else an edge or vertex in those grains, else a
/// box or what is drawn.
Probe probe(Session& session, const Camera& camera, Vec2 cursor, Purpose purpose);

/// All that a click at `cursor` can reach in `Grain::objects`, with what `probe` gives first.
std::vector<Hit> probe_all(Session& session, const Camera& camera, Vec2 cursor);

/// What is drawn at `cursor` of the objects on `layers`.
std::optional<Hit> drawn_at(const Session& session, const Camera& camera, Vec2 cursor,
                            std::uint64_t layers = app::layer::drawn);

/// The place of what is drawn, or over empty space the point at the depth of the view's target.
Vec3 point_at(const Session& session, const Camera& camera, Vec2 cursor);

/// What a hit of `probe` stands for: its item, all the primitives of its face, its edge or its vertex.
Choice choice_at(const Session& session, const Hit& hit);
Choice choice_in(Session& session, const Camera& camera, const Region& region);

/// Those that are selected or have elements that are, ascending.
std::vector<ItemId> selected_items(const Document& document);

} // namespace pickray::viewer
