#pragma once

#include "bvh/region_probes.hpp"
#include "math/polygon.hpp"
#include "scene/object.hpp"

#include <pickray/filter.hpp>
#include <pickray/hit.hpp>

#include <span>
#include <vector>

namespace pickray::detail {

/// One selection's camera, region and filter.
struct Marquee {
    Marquee(const Camera& view, std::span<const Vec2> points, const Filter& limits);
    Marquee(const Marquee&) = delete;
    Marquee& operator=(const Marquee&) = delete;

    const Camera& camera;
    const Filter& filter;
    Screen screen;
    Area area;
    Outline outline;

    double pixel;                 ///< The size of one, in cursor units.
    Rect surroundings;            ///< The area's bounds, and the pixels whose centres are in them.
    std::array<Plane, 6> around;  ///< The frustum of the surroundings.
    std::array<Plane, 6> visible; ///< The frustum of the viewport.
};

/// An object in a `Marquee`. This is what decides, in double, how a polygon of the object's space lies to the region.
/// A polygon is convex, and may be a segment or a point.
class Framed {
public:
    explicit Framed(const Marquee& marquee) : marquee_(marquee) {}

    /// Turns to another object, with the same memory.
    void aim(const Object& object);

    [[nodiscard]] bool is_aimed_at(const Object& object) const { return object_ == &object; }

    [[nodiscard]] const Marquee& marquee() const { return marquee_; }
    [[nodiscard]] const Object& object() const { return *object_; }
    [[nodiscard]] const RegionKernels& kernels() const;
    [[nodiscard]] const Lens& lens() const { return lens_; }
    [[nodiscard]] const Screen& screen() const { return screen_; }

    // These are in the object's space, and moved out by their rounding, so that they keep whatever a ray can hit.
    [[nodiscard]] std::span<const Plane> planes() const { return planes_; }
    [[nodiscard]] std::span<const Plane> clip_planes() const { return planes().first(planes_.size() - 6); }
    [[nodiscard]] std::span<const Plane> view_planes() const { return planes().last(6); }

    /// What is sure of the whole object from its bounds, in the first lane.
    [[nodiscard]] Standing standing(const Outline& outline, Footprints& footprints) const;

    /// What some world-space planes and the clip planes keep of a mesh.
    [[nodiscard]] Volume volume_within(std::span<const Plane> sides) const;

    [[nodiscard]] Vec2 cursor_at(Vec3 point) const {
        return Vec2{evaluate(screen_.x, point), evaluate(screen_.y, point)} / evaluate(screen_.w, point);
    }

    /// The cursors over those of `corners` that have one. They last until the next call.
    std::span<const Vec2> project(std::span<const Vec3> corners);

    /// Whether some of what the planes leave is in the region.
    bool touches(std::span<const Vec3> polygon);

    /// Whether all that the clip planes leave, if anything, is in the region.
    bool stays(std::span<const Vec3> polygon);

private:
    const Marquee& marquee_;
    const Object* object_ = nullptr;
    Screen screen_;
    Lens lens_;
    std::vector<Plane> planes_;
    std::vector<Vec2> cursors_;
};

inline Polygon clipped(std::span<const Vec3> corners, std::span<const Plane> planes) {
    Polygon polygon(corners);
    polygon.cut(planes);
    return polygon;
}

/// The most that a step of length one moves a point of the viewport along either axis, times its w.
double gain_of(const Screen& screen);

/// Whether every point is at least `margin` inside every plane.
bool is_within(std::span<const Vec3> points, std::span<const Plane> planes, double margin = 0);

/// The corners of a leaf's primitives. `spare` holds them if the tree does not.
inline const Packet& packet_of(const RegionKernels& kernels, const Geometry& geometry, const Tree& tree, Ref leaf,
                               Packet& spare) {
    if (!tree.packets.empty()) return tree.packets[leaf_place(leaf)];
    kernels.gather(geometry, tree.ids_of(leaf), spare);
    return spare;
}

// Hints that `packet_of` is called soon. Each reads what the one before it asks for. They are always inlined, because
// GCC drops a call to a function that does nothing but prefetch.
PICKRAY_INLINE void prefetch_ids(const Tree& tree, Ref leaf) {
    prefetch(&tree.ids_of(leaf).front());
    prefetch(&tree.ids_of(leaf).back());
}

PICKRAY_INLINE void prefetch_indices(const Geometry& geometry, const Tree& tree, Ref leaf) {
    if (!tree.packets.empty()) return prefetch_all(tree.packets[leaf_place(leaf)]);
    if (geometry.index_size == 0) return;
    const std::span<const std::uint32_t> ids = tree.ids_of(leaf);
    for (std::size_t lane = 0; lane < width; ++lane) {
        prefetch(geometry.indices + ids[std::min(lane, ids.size() - 1)] * geometry.primitive_stride);
    }
}

PICKRAY_INLINE void prefetch_positions(const Geometry& geometry, const Tree& tree, Ref leaf) {
    if (!tree.packets.empty()) return;
    const std::span<const std::uint32_t> ids = tree.ids_of(leaf);
    for (const std::uint32_t id : {ids.front(), ids.back()}) {
        for (const std::uint32_t vertex : geometry.corners(id)) prefetch(geometry.position(vertex));
    }
}

/// The weights of a primitive's centroid.
Vec3 centroid_weights(Topology topology);

/// The point of a primitive with those weights.
Vec3 point_on(const Primitive& primitive, Vec3 weights);

} // namespace pickray::detail
