#include "oracle/pieces.hpp"

#include "oracle/meshes.hpp"
#include "oracle/probe.hpp"

namespace oracle::nearby {

Piece piece_of(const Object& object, std::uint32_t primitive) {
    Piece piece{&object, primitive, object.geometry()->corner_count()};
    for (std::uint32_t i = 0; i < 3; ++i) piece.corners[i] = object.corner(primitive, std::min(i, piece.count - 1));
    if (piece.count == 3) piece.normal = object.normal(primitive);
    return piece;
}

std::vector<Piece> pieces_of(const Object& object) {
    std::vector<Piece> pieces;
    if (const Geometry* geometry = object.geometry()) {
        for (std::uint32_t i = 0; i < geometry->primitive_count(); ++i) pieces.push_back(piece_of(object, i));
    } else if (const std::optional<Affine> frame = box_frame(object)) {
        static const Geometry box = cube();
        const bool mirrored = frame->determinant() < 0;
        for (std::uint32_t i = 0; i < box.primitive_count(); ++i) {
            Piece piece{&object};
            for (std::uint32_t k = 0; k < 3; ++k) {
                const Point corner = box.positions[box.vertex(i, k)];
                piece.corners[k] = frame->point(corner);
                if (norm(corner - box.positions[box.vertex(i, (k + 1) % 3)]) > 2.5) piece.diagonal = k;
            }
            const auto [a, b, c] = piece.corners;
            piece.normal = unit(outer(b - a, c - a)) * (mirrored ? -1 : 1);
            pieces.push_back(piece);
        }
    }
    return pieces;
}

std::vector<Edge> edges_of(const Piece& piece, std::span<const pr::Plane> clip_planes) {
    std::vector<Edge> edges;
    for (std::uint32_t i = 0; i < piece.sides(); ++i)
        edges.push_back({piece, {corner_weights(i), corner_weights(i + 1)}, i});
    for (const pr::Plane& plane : clip_planes) {
        Edge cut{piece, {}, 0, &plane};
        std::size_t found = 0;
        for (std::uint32_t i = 0; i < 3 && piece.count == 3; ++i) {
            const Point from = piece.corners[i];
            const Point to = piece.corners[(i + 1) % 3];
            const double a = inner(plane.normal, from) + plane.offset;
            const double b = inner(plane.normal, to) + plane.offset;
            if ((a > 0) == (b > 0)) continue;
            cut.ends.at(found++) = corner_weights(i) * (b / (b - a)) + corner_weights(i + 1) * (a / (a - b));
            cut.leverage = std::max(cut.leverage, norm(plane.normal) * norm(to - from) / std::abs(a - b));
        }
        if (found == 2) edges.push_back(cut);
    }
    return edges;
}

double size_of(const Object& object, std::uint32_t primitive) {
    const Affine transform = Affine::from(object.desc.transform);
    const Geometry* const geometry = object.geometry();
    if (!geometry) {
        const pr::Box box = local_bounds(object.form);
        return transform.stretch() * (norm(box.lower) + norm(box.upper));
    }
    double size = 0;
    for (std::uint32_t i = 0; i < geometry->corner_count(); ++i) {
        const PosedVertex posed = pose_vertex(*geometry, object.pose, geometry->vertex(primitive, i));
        size = std::max(size, transform.stretch() * (norm(posed.position) + posed.blur / float_step));
    }
    return size;
}

namespace {

// How far a point that is in a triangle's plane is inside it; negative outside.
double depth_in(const Piece& piece, Point point) {
    const Point normal = outer(piece.corners[1] - piece.corners[0], piece.corners[2] - piece.corners[0]);
    double least = infinity;
    for (std::uint32_t k = 0; k < 3; ++k) {
        const Point inward = unit(outer(normal, piece.corners[(k + 1) % 3] - piece.corners[k]));
        least = std::min(least, inner(inward, point - piece.corners[k]));
    }
    return least;
}

// Neighbours are those in the mesh's own space, and flattening lays others on top of them.
bool is_flattened(const Object& object) {
    const Affine transform = Affine::from(object.desc.transform);
    return std::abs(transform.determinant()) < 1e-12 * std::pow(transform.stretch(), 3);
}

// Whether a side of a mesh's triangle is a boundary or a crease at `point`.
Truth is_sharp(const Piece& piece, std::uint32_t side, Point point, double angle) {
    const auto same = [](Point a, Point b) { return norm(a - b) == 0; };
    const Point from = piece.corners[side];
    const Point along = unit(piece.corners[(side + 1) % 3] - from);
    const Point outward = unit(outer(along, outer(along, piece.corners[(side + 2) % 3] - from)));
    const double near = 32 * float_step * size_of(*piece.object, piece.primitive);
    Truth sharp = Truth::no;
    bool alone = true;
    bool touched = false;
    for (const Piece& other : pieces_of(*piece.object)) {
        if (other.primitive == piece.primitive) continue;
        bool shares_side = false;
        for (std::uint32_t k = 0; k < 3; ++k) {
            const auto has = [&](std::uint32_t i, std::uint32_t j) {
                return same(piece.corners[(side + i) % 3], other.corners[(k + j) % 3]);
            };
            const bool wound_alike = has(0, 1) && has(1, 0);
            if (!(wound_alike || (has(0, 0) && has(1, 1)))) continue;
            const double turn =
                std::acos(std::clamp(inner(piece.normal, other.normal) * (wound_alike ? 1 : -1), -1.0, 1.0));
            shares_side = true;
            alone = false;
            // A fold right back may be the copy that makes a surface two-sided.
            sharp = std::max(sharp, !(turn < 3.12) ? Truth::perhaps : above_zero(turn - angle, 0.02));
        }
        // At a T-junction, the neighbour is whatever lies just past the side.
        const double height = std::abs(inner(other.normal, point - other.corners[0]));
        if (shares_side || !(height <= near && std::abs(inner(other.normal, along)) < 0.01) ||
            !(depth_in(other, point) >= -near)) {
            continue;
        }
        const bool carries_on =
            !is_flattened(*piece.object) && height < near / 1024 && norm(outer(other.normal, piece.normal)) < 1e-9 &&
            depth_in(other, point + outward * (8 * near)) > 2 * near && depth_in(other, point) > -near / 1024;
        alone = alone && !carries_on;
        touched = touched || !carries_on;
    }
    if (sharp == Truth::yes) return sharp;
    return touched ? Truth::perhaps : alone ? Truth::yes : sharp;
}

// Whether another triangle of the same face, with area and a third corner of its own, has the side's ends at rest.
bool is_inside_face(const Piece& piece, std::uint32_t side) {
    const Geometry& geometry = *piece.object->geometry();
    const auto corner = [&](std::uint32_t triangle, std::uint32_t i) {
        return geometry.positions[geometry.vertex(triangle, i % 3)];
    };
    const Float3 from = corner(piece.primitive, side);
    const Float3 to = corner(piece.primitive, side + 1);
    for (std::uint32_t other = 0; other < geometry.faces.size(); ++other) {
        for (std::uint32_t i = 0; i < 3 && geometry.faces[other] == geometry.faces[piece.primitive]; ++i) {
            const Float3 a = corner(other, i);
            const Float3 b = corner(other, i + 1);
            const Float3 tip = corner(other, i + 2);
            if (((a == from && b == to) || (a == to && b == from)) && tip != corner(piece.primitive, side + 2) &&
                norm(outer(Point(b) - a, Point(tip) - a)) > 0) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

Truth attracts(const Edge& edge, Point weights, const pr::SnapOptions& options) {
    const Piece& piece = edge.piece;
    if (edge.cut || piece.count < 3) return Truth::yes;
    if (edge.side == piece.diagonal || (piece.object->geometry() && is_inside_face(piece, edge.side))) return Truth::no;
    if (!options.crease_angle || !piece.object->geometry()) return Truth::yes;
    return is_sharp(piece, edge.side, piece.at(weights), *options.crease_angle);
}

Truth attracts(const Piece& piece, std::uint32_t corner, const pr::SnapOptions& options) {
    const Object& object = *piece.object;
    if (!options.corners_only || !options.crease_angle || !object.geometry() || piece.count == 1) return Truth::yes;
    if (is_flattened(object)) return Truth::perhaps;
    const Point vertex = piece.corners[corner];
    const double rounding = float_step * size_of(object, piece.primitive);
    std::vector<Point> tips;
    for (const Piece& other : pieces_of(object)) {
        for (const Edge& edge : edges_of(other)) {
            const Point from = other.corners[edge.side];
            const Point to = other.corners[(edge.side + 1) % 3];
            if (norm(nearest_on_segment(vertex, from, to) - vertex) > 64 * rounding) continue;
            const bool starts = norm(from - vertex) == 0;
            if ((!starts && norm(to - vertex) > 0) || norm(to - from) < 256 * rounding) return Truth::perhaps;
            const Truth truth = attracts(edge, edge.weights(starts ? 0.1 : 0.9), options);
            if (truth == Truth::perhaps) return truth;
            const Point tip = starts ? to : from;
            if (truth == Truth::no ||
                std::any_of(tips.begin(), tips.end(), [&](Point p) { return norm(p - tip) == 0; }))
                continue;
            for (const Point known : tips) {
                if (norm(unit(known - vertex) - unit(tip - vertex)) < 0.03) return Truth::perhaps;
            }
            tips.push_back(tip);
        }
    }
    if (tips.size() != 2) return tips.empty() ? Truth::no : Truth::yes;
    const double turn = std::acos(std::clamp(inner(unit(vertex - tips[0]), unit(tips[1] - vertex)), -1.0, 1.0));
    return above_zero(turn - *options.crease_angle, 0.03);
}

} // namespace oracle::nearby
