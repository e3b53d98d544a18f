#pragma once

#include <optional>

namespace pickray {

/// Which of several things within the radius wins.
enum class Prefer {
    kind,  ///< Points, then lines, then surfaces, and of each the nearest to the cursor.
    front, ///< The nearest in depth. A snap still goes kind by kind.
};

/// How near the cursor is near enough. With a negative or non-finite member, nothing is hit.
struct Tolerance {
    double radius = 0; ///< In cursor units. Zero is a plain pick, which hits no line or point without a width.
    double bias = 0;   ///< A surface hides a point only if it is in front by more than this, in world units.
    Prefer prefer = Prefer::kind;
};

struct SnapOptions {
    double radius = 8;      ///< As in `Tolerance`.
    double bias = 0;        ///< As in `Tolerance`.
    bool midpoints = false; ///< Edge midpoints attract too, after vertices and before edges.
    /// If set, an edge attracts only where the surface turns by more than this, in radians, so that a quad's diagonal
    /// and a T-junction do not. Boundaries and lines always attract.
    std::optional<double> crease_angle{};

    // What attracts. What does not still hides things.
    bool vertices = true;
    bool edges = true;
    bool surfaces = true;
    bool intersections = false; ///< Places where edges or lines meet in space, after vertices and before midpoints.
    /// With `crease_angle`: a vertex attracts only where attracting edges end, branch, or turn by that angle.
    bool corners_only = false;
    Prefer prefer = Prefer::kind;
};

} // namespace pickray
