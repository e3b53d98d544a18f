#pragma once

#include <pickray/export.hpp>
#include <pickray/object.hpp>
#include <pickray/result.hpp>
#include <pickray/strided.hpp>
#include <pickray/vector.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace pickray {

/// Picks give `surface`, `cap`, `line` or `point`. Snaps give `vertex`, `intersection`, `midpoint` or `edge`, or else
/// what a pick does.
enum class HitKind { surface, line, point, vertex, edge, midpoint, cap, intersection };

/// The enumerator's name, such as "midpoint".
[[nodiscard]] PICKRAY_API const char* to_string(HitKind kind);

struct Hit {
    ObjectId object;
    std::uint64_t user_data = 0;
    std::uint32_t primitive = 0; ///< The caller's own number of the triangle, segment or point; 0 for a shape.
    HitKind kind = HitKind::surface;
    double distance = 0;       ///< In world units from the ray's origin; for a cursor, from the near plane.
    double pixel_distance = 0; ///< From the cursor, in cursor units.
    Vec3 position;             ///< In world space.
    Vec3 normal;               ///< The front's unit normal in world space; zero for a line or a point.
    bool front_face = true;    ///< Whether the front is the side that was hit.

    /// The vertex numbers of what was hit: three of a triangle, two of a line or edge, one of a point or vertex,
    /// none of a shape or a cap. On the outline of a cut, the three of the cut triangle.
    std::array<std::uint32_t, 3> vertices{};
    std::uint32_t vertex_count = 0;
    Vec3 barycentric; ///< The weights of `vertices`, in their order.
    Vec2 texcoord;    ///< Zero if the mesh has no texture coordinates.

    std::uint32_t face = 0; ///< The polygon that `MeshDesc::faces` gives for `primitive`; without those, `primitive`.
};

/// The first `components` (1 to 4) numbers of a vertex attribute at `hit`; the rest are zero. 8- and 16-bit numbers
/// are taken as normalised. Refuses a hit on a shape, and a buffer that is too short.
PICKRAY_API Result<std::array<double, 4>> interpolate(const Hit& hit, const Strided& attribute, std::size_t components);

} // namespace pickray
