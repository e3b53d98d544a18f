#pragma once

#include "unit/scene_support.hpp"

#include <pickray/projection.hpp>

#include <numbers>

namespace pickray::unit {

/// 800 x 800, at the origin, looking down -z with a right angle of view: (x, y, -d) is 400 / d pixels for each unit
/// from the middle. The near plane is at 0.1 and the far plane at 1000.
inline Camera eye_camera(const Mat4& view = {}, double pixel_scale = 1) {
    constexpr DepthRange depth = DepthRange::zero_to_one;
    return *Camera::create(view, *perspective({.fov_y = std::numbers::pi / 2}, depth), {0, 0, 800, 800}, depth,
                           {pixel_scale});
}

/// The same place and planes, with 100 pixels for each unit at any depth.
inline Camera flat_camera() {
    constexpr DepthRange depth = DepthRange::zero_to_one;
    return *Camera::create({}, *orthographic({.height = 8, .near_distance = 0.1}, depth), {0, 0, 800, 800}, depth);
}

inline Mesh soup_of(const std::vector<Float3>& positions, Topology topology = Topology::triangles) {
    return *Mesh::create({.positions = strided(positions), .topology = topology});
}

inline testing::AssertionResult is_hit(const std::optional<Hit>& hit, HitKind kind, Vec3 position,
                                       double tolerance = 1e-9) {
    if (!hit) return testing::AssertionFailure() << "nothing is hit";
    if (hit->kind != kind) return testing::AssertionFailure() << "the kind is " << to_string(hit->kind);
    return is_close(hit->position, position, tolerance);
}

inline Mesh dot_at(Float3 point) { return soup_of({point}, Topology::points); }
inline Mesh wire(Float3 from, Float3 to) { return soup_of({from, to}, Topology::lines); }

/// Takes the unit square to the rectangle between two corners, at depth `-z`.
inline ObjectDesc spanning(Vec2 lower, Vec2 upper, double z) {
    return {.transform = translation({lower.x, lower.y, z}) * scaling({upper.x - lower.x, upper.y - lower.y, 1})};
}

/// The unit square, with an alpha of 0.1 where x < 0.5 and of 1 elsewhere.
inline Mesh half_cut_square() {
    MeshDesc desc = square_desc();
    desc.texcoords = strided(square_corners[0].data(), square_corners.size(), sizeof(Float3));
    desc.cutouts = {{.callback = [](const AlphaSample& sample) { return sample.texcoord.x < 0.5 ? 0.1 : 1.0; }}};
    return *Mesh::create(desc);
}

} // namespace pickray::unit
