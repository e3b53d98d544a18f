#pragma once

// The primitives, edges and corners of an object as it is drawn, and which of them attract a snap.

#include "oracle/regions.hpp"
#include "oracle/world.hpp"

#include <pickray/tolerance.hpp>

#include <array>
#include <vector>

namespace oracle::nearby {

inline Truth above_zero(double margin, double slack) {
    return margin > slack ? Truth::yes : margin >= -slack ? Truth::perhaps : Truth::no;
}
inline double apart(pr::Vec2 a, pr::Vec2 b) { return std::hypot(a.x - b.x, a.y - b.y); }
inline double weight(Point weights, std::uint32_t i) { return i == 0 ? weights.x : i == 1 ? weights.y : weights.z; }
inline Point corner_weights(std::uint32_t i) {
    return {i % 3 == 0 ? 1.0 : 0.0, i % 3 == 1 ? 1.0 : 0.0, i % 3 == 2 ? 1.0 : 0.0};
}

/// A primitive, or half a face of a box, in world space.
struct Piece {
    const Object* object = nullptr;
    std::uint32_t primitive = 0;
    std::uint32_t count = 3;
    std::array<Point, 3> corners;
    Point normal;
    std::uint32_t diagonal = 3; ///< The side that is no edge of the box.

    [[nodiscard]] Point at(Point w) const {
        return corners[0] + (corners[1] - corners[0]) * w.y + (corners[2] - corners[0]) * w.z;
    }
    [[nodiscard]] std::uint32_t sides() const { return count == 3 ? 3 : count - 1; }
};

/// A piece's side, or its cut by a clip plane.
struct Edge {
    Piece piece;
    std::array<Point, 2> ends; ///< As weights.
    std::uint32_t side = 0;
    const pr::Plane* cut = nullptr;
    double leverage = 1; ///< How many times as far as the corners rounding may move it.

    [[nodiscard]] Point weights(double share) const { return ends[0] * (1 - share) + ends[1] * share; }
    [[nodiscard]] Point at(double share) const { return piece.at(weights(share)); }
};

Piece piece_of(const Object& object, std::uint32_t primitive);
std::vector<Piece> pieces_of(const Object& object);
std::vector<Edge> edges_of(const Piece& piece, std::span<const pr::Plane> clip_planes = {});

/// The length of which a few float steps are forgiven on a primitive or shape. The rest of a mesh has no say.
double size_of(const Object& object, std::uint32_t primitive);

Truth attracts(const Edge& edge, Point weights, const pr::SnapOptions& options);
Truth attracts(const Piece& piece, std::uint32_t corner, const pr::SnapOptions& options);

} // namespace oracle::nearby
