#pragma once

#include "core/session.hpp"

// The viewer's questions to the scene, each as the options say it should be asked.
namespace pickray::viewer {

/// Who asks. A file may let hovering or clicks pass through an object, each apart from the other.
enum class Purpose { hover, click };

/// What is found at `cursor`: a snapped point for the measuring tool, else a box or what is drawn.
Probe probe(Session& session, const Camera& camera, Vec2 cursor, Purpose purpose);

/// All that a click at `cursor` can reach, with what `probe` gives first.
std::vector<Hit> probe_all(Session& session, const Camera& camera, Vec2 cursor);

/// What is drawn at `cursor`, even if hovering and clicks pass through it.
std::optional<Hit> drawn_at(const Session& session, const Camera& camera, Vec2 cursor);

/// The place of that, or over empty space the point at the depth of the view's target.
Vec3 point_at(const Session& session, const Camera& camera, Vec2 cursor);

/// Every piece of `entity`, whole.
std::vector<Selected> items_of(const World& world, std::size_t entity);

/// What `hit` stands for: its entity, or all the primitives of its face.
std::vector<Selected> items_at(const Session& session, const Hit& hit);

/// What `region` takes: entities, or all the primitives of faces.
std::vector<Selected> items_in(Session& session, const Camera& camera, const Region& region);

/// Those with anything selected, ascending.
std::vector<std::size_t> selected_entities(const Document& document);

} // namespace pickray::viewer
