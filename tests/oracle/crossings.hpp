#pragma once

#include "oracle/world.hpp"

#include <pickray/camera.hpp>
#include <pickray/filter.hpp>
#include <pickray/hit.hpp>

#include <span>
#include <vector>

namespace oracle {

/// A place where a ray meets, or within rounding may meet, what is drawn. A slack says how far off a right answer may
/// be.
struct Crossing {
    pr::Hit hit;
    /// False within rounding of an edge, a silhouette, a clip plane, an alpha boundary or an end of the ray.
    /// A right answer may then have the hit or lack it.
    bool sure = true;
    double distance_slack = 0; ///< In world units; for the position too.
    double barycentric_slack = 0;
    double normal_slack = 0;
    double pixel_slack = 0;

    // Of its object.
    int overlay = 0;
    double depth_bias = 0;
    bool occluder = false;

    [[nodiscard]] double depth() const { return hit.distance - depth_bias; }
    [[nodiscard]] double depth_slack() const { return distance_slack + double_step * std::abs(depth_bias); }
};

/// Whether `a` is drawn over `b` however things round.
inline bool surely_before(const Crossing& a, const Crossing& b) {
    return a.overlay != b.overlay ? a.overlay > b.overlay : b.depth() - a.depth() > a.depth_slack() + b.depth_slack();
}

/// Tries every triangle, shape, cap, and wide point or line, and gives what the filter, culling and alpha leave, in the
/// order of hits. Occluders are among them, and so is what lies behind those.
std::vector<Crossing> crossings(const World& world, const pr::Ray& ray, const pr::Filter& filter = {});
std::vector<Crossing> crossings(const World& world, const pr::Camera& camera, pr::Vec2 cursor,
                                const pr::Filter& filter = {});

/// The same among objects that `as_drawn` has placed for this camera.
std::vector<Crossing> crossings(std::span<const Object> drawn, const pr::Camera& camera, pr::Vec2 cursor,
                                const pr::Filter& filter = {});

/// Whether there is just one right answer: every crossing is sure, and the nearest is not tied with the next.
bool is_clear(const std::vector<Crossing>& crossings);

} // namespace oracle
