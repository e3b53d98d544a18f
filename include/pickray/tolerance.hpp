#pragma once

#include <optional>

namespace pickray {

/// How near the cursor is near enough. With a negative or non-finite member, nothing is hit.
struct Tolerance {
    double radius = 0; ///< In cursor units. Zero is a plain pick, which hits no line or point.
    double bias = 0;   ///< A surface hides a point only if it is in front by more than this, in world units.
};

struct SnapOptions {
    double radius = 8;      ///< As in `Tolerance`.
    double bias = 0;        ///< As in `Tolerance`.
    bool midpoints = false; ///< Edge midpoints attract too, after vertices and before edges.
    /// If set, an edge attracts only where the surface turns by more than this, in radians, so that a quad's diagonal
    /// and a T-junction do not. Boundaries and lines always attract.
    std::optional<double> crease_angle;
};

} // namespace pickray
