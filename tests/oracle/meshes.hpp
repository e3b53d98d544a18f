#pragma once

// Generated meshes, about the origin and of about unit radius.

#include "oracle/geometry.hpp"
#include "oracle/random.hpp"

namespace oracle {

/// Closed, with its front outwards and about 4 rings^2 triangles. Each vertex is 1 - `roughness` to 1 from the origin.
Geometry ball(Random& random, std::uint32_t rings, double roughness = 0);
/// The cube from -1 to 1, front outwards, with 2 cells^2 triangles on each face. Faces share no vertex numbers.
Geometry cube(std::uint32_t cells = 1);
/// 2 cells^2 triangles over x and y from -1 to 1, facing +z, with z within `roughness` of zero.
Geometry terrain(Random& random, std::uint32_t cells, double roughness = 0);
/// Unconnected primitives without indices, each of about `size`.
Geometry soup(Random& random, std::uint32_t primitives, double size, pr::Topology topology = pr::Topology::triangles);
/// Triangles that cross the whole volume and are about `width` wide.
Geometry needles(Random& random, std::uint32_t triangles, double width);
/// Connected segments that wander about.
Geometry polyline(Random& random, std::uint32_t segments);

/// Puts the primitives in a random order, and gives the vertices random numbers. Call it before adding attributes.
void shuffle(Random& random, Geometry& geometry);
/// Gives each primitive vertices of its own, and drops the indices. Call it before adding attributes.
void unweld(Geometry& geometry);
void transform(Geometry& geometry, const Affine& by);
/// Appends the positions and primitives of `other`.
void append(Geometry& geometry, const Geometry& other);

/// Joints along a line, with weights that do not sum to one. A few vertices have no weight, or a far-off joint.
void add_skin(Random& random, Geometry& geometry, std::uint32_t joints, std::uint32_t influences);
/// Some targets move every vertex, and some just one side.
void add_morph_targets(Random& random, Geometry& geometry, std::uint32_t targets);
/// Texture coordinates beyond 0 to 1, and up to three ranges with any wrap, filter, transform and source of alpha.
void add_cutouts(Random& random, Geometry& geometry);

/// Joints turn, move, scale and now and then mirror or collapse.
std::vector<pr::Mat4> random_palette(Random& random, const Geometry& geometry);
/// From -1 to 1.5; some are zero.
std::vector<float> random_morph_weights(Random& random, const Geometry& geometry);
/// The mesh, bent and moved out of its bounds.
std::vector<Float3> random_positions(Random& random, const Geometry& geometry);

} // namespace oracle
