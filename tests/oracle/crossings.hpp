#pragma once

#include "oracle/world.hpp"

#include <pickray/camera.hpp>
#include <pickray/filter.hpp>
#include <pickray/hit.hpp>

#include <vector>

namespace oracle {

/// A place where a ray meets, or within rounding may meet, a surface. A slack says how far off a right answer may be.
struct Crossing {
    pr::Hit hit;
    /// False within rounding of an edge, a silhouette, a clip plane, an alpha boundary or an end of the ray.
    /// A right answer may then have the hit or lack it.
    bool sure = true;
    double distance_slack = 0; ///< In world units; for the position too.
    double barycentric_slack = 0;
    double normal_slack = 0;
};

/// Tries every triangle and shape, and gives what the filter, culling and alpha leave, nearest first.
std::vector<Crossing> crossings(const World& world, const pr::Ray& ray, const pr::Filter& filter = {});
std::vector<Crossing> crossings(const World& world, const pr::Camera& camera, pr::Vec2 cursor,
                                const pr::Filter& filter = {});

/// Whether there is just one right answer: every crossing is sure, and the nearest is not tied with the next.
bool is_clear(const std::vector<Crossing>& crossings);

} // namespace oracle
