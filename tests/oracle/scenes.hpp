#pragma once

// Generated scenes, cameras, filters and rays.

#include "oracle/meshes.hpp"
#include "oracle/random.hpp"
#include "oracle/world.hpp"

#include <pickray/camera.hpp>
#include <pickray/filter.hpp>

namespace oracle {

/// Where a scene is. Its objects are about `scale` in radius and within a few times that of `center`.
struct Site {
    Point center;
    double scale = 1;
};

/// A scale from 1e-6 to 1e6, up to 1e7 from the origin but no more than 1e8 times the viewing distance.
Site random_site(Random& random);

/// What a generated scene holds. Each share is the chance that an object is of that kind.
struct Recipe {
    std::size_t objects = 8;
    double shapes = 0.25;
    double lines = 0;
    double points = 0;
    double rigged = 0; ///< Skinned, morphed or both, and posed.
    double cutouts = 0;
    double flattened = 0.04;
    double hidden = 0.08;
    double culled = 0.4;
    std::uint32_t detail = 8; ///< A mesh has up to about 4 detail^2 triangles.
    /// With any mix of overlay, bias, width, billboard and pixel size. Above zero, `random_edit` also changes styles,
    /// meshes and shapes.
    double styled = 0;
    double pixels = 150; ///< The most that a pixel-sized object's radius is, roughly. Widths go up to a fifth of it.
};

Form random_shape(Random& random);
/// In units of its own, and perhaps far from its own origin.
Geometry random_geometry(Random& random, const Recipe& recipe);
/// Brings `bounds` to the site: turned, and perhaps stretched, sheared, mirrored or flattened.
pr::Mat4 random_transform(Random& random, const Site& site, const pr::Box& bounds, double flattened = 0);

/// A new object, or another instance of a mesh that is there. Objects use layers 0, 1 and 63.
pr::ObjectId add_random_object(World& world, Random& random, const Site& site, const Recipe& recipe);
void populate(World& world, Random& random, const Site& site, const Recipe& recipe = {});
/// Gives a mesh a new palette, morph weights or positions, or takes them away.
void random_pose(World& world, Random& random, pr::ObjectId id);
/// Any one of the changes that a scene allows.
void random_edit(World& world, Random& random, const Site& site, const Recipe& recipe = {});

/// Looks at the site: either handedness, any depth range; perspective, orthographic, off-axis, oblique or infinite.
/// Its near and far planes often cut the scene, and its viewport is at most `most_pixels` wide and high.
pr::Camera random_camera(Random& random, const Site& site, std::uint32_t most_pixels = 1920);
/// Half are plain; the rest have layers, clip planes or callbacks.
pr::Filter random_filter(Random& random, const Site& site);
/// Most have occluders, or caps and a plane through the site, or both.
pr::Filter random_section(Random& random, const Site& site);

/// A point inside some triangle or near some shape, or failing those, of the site.
Point random_target(const World& world, Random& random, const Site& site);
/// Mostly over a target as it is drawn, or about the border of a wide one; otherwise anywhere in or just outside the
/// viewport.
pr::Vec2 random_cursor(const World& world, Random& random, const Site& site, const pr::Camera& camera);
/// Mostly at a target, from outside or inside the scene. Some lie along an axis, and some end early.
pr::Ray random_ray(const World& world, Random& random, const Site& site);

} // namespace oracle
