#pragma once

// Box, lasso and circle selection by brute force, for outlines that nowhere run along themselves, and for hit callbacks
// that look at nothing but the object and the primitive.

#include "oracle/world.hpp"

#include <pickray/region.hpp>

#include <optional>
#include <string>
#include <vector>

namespace oracle {

/// `perhaps` is within rounding of the other two, and a right answer may be either.
enum class Truth { no, perhaps, yes };

inline Truth both(Truth a, Truth b) { return std::min(a, b); }
inline Truth either(Truth a, Truth b) { return std::max(a, b); }
inline Truth truth(bool surely, bool possibly) { return surely ? Truth::yes : possibly ? Truth::perhaps : Truth::no; }

using Outline = std::vector<pr::Vec2>;

/// Whether `point` is inside by the even-odd rule, and farther than `margin` from the outline.
Truth fills(const Outline& outline, pr::Vec2 point, double margin);

/// A polygon, or a circle if it has a radius.
struct Area {
    Area(Outline points) : outline(std::move(points)) {}
    Area(pr::Vec2 middle, double size) : center(middle), radius(size) {}

    Outline outline;
    pr::Vec2 center;
    std::optional<double> radius;
};

Truth fills(const Area& area, pr::Vec2 point, double margin);

/// How often each answer came up.
struct TruthCount {
    std::array<double, 3> truths{};

    void add(Truth truth) { ++truths[static_cast<std::size_t>(truth)]; }
};

/// How one primitive lies to a region.
struct Placing {
    Truth touches = Truth::no;
    Truth stays = Truth::yes; ///< All that the clip planes leave of it, if anything, is in the region.
    Truth shows = Truth::no;  ///< At a pixel centre of the region or at its centroid.
    Truth picked = Truth::no; ///< At a pixel centre of the region.
};

/// For each of the world's objects, each of its primitives. A shape has one.
using Placings = std::vector<std::vector<Placing>>;

/// The same for a primitive's vertices and, if it is a triangle, its sides. Side k runs from corner k to the next.
struct Parts {
    std::array<Placing, 3> corners;
    std::array<Placing, 3> sides;
};
using AllParts = std::vector<std::vector<Parts>>;

/// These two leave `shows` and `picked` out.
Placings place_all(const World& world, const pr::Camera& camera, const Area& area, const pr::Filter& filter);
AllParts place_parts(const World& world, const pr::Camera& camera, const Area& area, const pr::Filter& filter);
void find_shown(const World& world, const pr::Camera& camera, const Area& area, const pr::Filter& filter, double bias,
                Placings& placings, AllParts* parts = nullptr);

Truth is_selected(const Placing& placing, const pr::SelectOptions& options);

/// The face of a primitive, in every mesh.
using FaceOf = std::function<std::uint32_t(std::uint32_t primitive)>;

/// What is wrong with a selection that lists vertices, edges or faces, or nothing.
std::string judge_elements(const World& world, const Placings& placings, const AllParts& parts, const FaceOf& face_of,
                           const pr::SelectOptions& options, const std::vector<pr::Selected>& answer,
                           TruthCount& count);

/// What is wrong with a selection, or nothing.
std::string judge_selection(const World& world, const Placings& placings, const pr::SelectOptions& options,
                            const std::vector<pr::Selected>& answer);

/// Each of the world's objects where the camera draws it. One that it cannot place is not visible.
std::vector<Object> drawn_objects(const World& world, const pr::Camera& camera);

/// The cursors at the pixel centres of the viewport.
std::vector<pr::Vec2> pixel_centers(const pr::Camera& camera);

/// What the viewport, the near plane and the far plane keep, in world space.
std::vector<pr::Plane> view_planes(const pr::Camera& camera);

/// What `planes` keep of a convex polygon, segment or point, when each is moved outwards by `shift`.
std::vector<Point> cut(std::vector<Point> polygon, const std::vector<pr::Plane>& planes, double shift);

/// How far moving `point` by `blur` may move it in the window. Infinite near the plane of the eye.
double window_blur(const pr::Camera& camera, Point point, double blur);

/// Whether the filter lets a primitive be, leaving aside the clip planes.
bool is_offered(const pr::Filter& filter, const Object& object, std::uint32_t primitive);

} // namespace oracle
