#include "oracle/distances.hpp"

#include "oracle/probe.hpp"

#include <array>
#include <optional>
#include <queue>

namespace oracle {
namespace {

/// What is left when each plane is moved by `shift` to its removed side.
std::vector<Point> left_by(std::vector<Point> corners, std::span<const pr::Plane> planes, double shift) {
    for (const pr::Plane& plane : planes) {
        const auto height = [&](Point p) { return inner(plane.normal, p) + plane.offset + shift * norm(plane.normal); };
        std::vector<Point> kept;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Point a = corners[i];
            const Point b = corners[(i + 1) % corners.size()];
            if (height(a) >= 0) kept.push_back(a);
            if ((height(a) < 0) != (height(b) < 0)) kept.push_back(a + (b - a) * (height(a) / (height(a) - height(b))));
        }
        corners = std::move(kept);
    }
    return corners;
}

Span span_of(const std::vector<Point>& corners, Point point) {
    Span span;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Point a = corners[i];
        const Point b = corners[(i + 1) % corners.size()];
        span.add({norm(nearest_on_segment(point, a, b) - point), norm(a - point)});

        // Over the triangle of this side and the first corner, by Gram and Schmidt.
        const Point u = a - corners[0];
        const Point v = b - corners[0];
        const double lean = inner(u, v) / inner(u, u);
        const Point rise = v - u * lean;
        const double t = inner(point - corners[0], rise) / inner(rise, rise);
        const double s = inner(point - corners[0] - v * t, u) / inner(u, u);
        if (s >= 0 && t >= 0 && s + t <= 1) span.least = std::min(span.least, norm(corners[0] + u * s + v * t - point));
    }
    return span;
}

Reach reach_of_triangle(const std::array<Point, 3>& corners, Point point, std::span<const pr::Plane> planes,
                        double blur) {
    const auto& [a, b, c] = corners;
    Reach reach = reach_of({a, b, c}, point, planes, blur);
    // One without area is not there.
    if (norm(outer(b - a, c - a)) <= 4 * blur * (norm(b - a) + norm(c - a))) reach.sure = {};
    return reach;
}

Reach reach_of_box(const Affine& frame, Point point, std::span<const pr::Plane> planes, double blur) {
    Reach reach;
    const std::array axes{frame.x, frame.y, frame.z};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Point u = axes[(axis + 1) % 3];
        const Point v = axes[(axis + 2) % 3];
        for (const double side : {-1.0, 1.0}) {
            const Point middle = frame.origin + axes[axis] * side;
            for (const double half : {-1.0, 1.0}) {
                reach.add(
                    reach_of_triangle({middle - u - v, middle + (u - v) * half, middle + u + v}, point, planes, blur));
            }
        }
    }
    return reach;
}

/// Branch and bound over triangles whose corners lie on a capsule, each within its `sag` of a piece of the surface.
class RoundSearch {
public:
    RoundSearch(const pr::Capsule& capsule, const Affine& to_world, Point point, std::span<const pr::Plane> planes,
                double blur)
        : capsule_(capsule), to_world_(to_world), point_(point), planes_(planes), blur_(blur) {}

    /// Of the distance times `sign`: the most that its least can be, and the least.
    std::array<double, 2> bounds(double sign) {
        sign_ = sign;
        sure_ = infinity;
        pieces_ = {};
        const Point axis = capsule_.a == capsule_.b ? Point{0, 0, 1} : unit(Point(capsule_.b) - capsule_.a);
        const Point u = perpendicular(axis);
        const std::array ring{u, outer(axis, u), u * -1, outer(u, axis), u};
        for (std::size_t i = 0; i < 4; ++i) {
            add({{ring[i], ring[i + 1], axis * -1}, capsule_.a, capsule_.a});
            add({{ring[i], ring[i + 1], axis}, capsule_.b, capsule_.b});
            if (capsule_.a != capsule_.b) add({{ring[i], ring[i + 1], ring[i]}, capsule_.a, capsule_.b});
        }
        const double enough = 4 * blur_ + 1e-6 * capsule_.radius * to_world_.stretch();
        for (int round = 0; round < 300 && !pieces_.empty() && sure_ - pieces_.top().possible > enough; ++round) {
            const Piece piece = pieces_.top();
            pieces_.pop();
            const auto& [p, q, r] = piece.normals;
            const Point pq = unit(p + q);
            const Point qr = unit(q + r);
            const Point rp = unit(r + p);
            using Parts = std::vector<std::array<Point, 3>>;
            for (const auto& normals : piece.is_strip() ? Parts{{p, pq, p}, {pq, q, pq}}
                                                        : Parts{{p, pq, rp}, {q, qr, pq}, {r, rp, qr}, {pq, qr, rp}}) {
                add({normals, piece.from, piece.to});
            }
        }
        if (pieces_.empty()) return {sure_, infinity};
        return {sure_, pieces_.top().possible};
    }

private:
    /// A triangle of the ball about `from`, or a strip of the side between two normals.
    struct Piece {
        std::array<Point, 3> normals;
        Point from;
        Point to;
        double possible = 0;

        [[nodiscard]] bool is_strip() const { return norm(to - from) > 0; }
        bool operator<(const Piece& other) const { return possible > other.possible; }
    };

    void add(Piece piece) {
        const auto& [p, q, r] = piece.normals;
        const auto at = [&](Point center, Point normal) { return to_world_.point(center + normal * capsule_.radius); };
        std::vector<Point> corners{at(piece.from, p), at(piece.from, q)};
        if (piece.is_strip()) corners.push_back(at(piece.to, q));
        corners.push_back(at(piece.to, r));
        const double sag = (1 - span_of({p, q, r}, {}).least) * capsule_.radius * to_world_.stretch();
        const Reach reach = reach_of(corners, point_, planes_, sag + blur_);
        sure_ = std::min(sure_, sign_ > 0 ? reach.sure.least : -reach.sure.most);
        piece.possible = sign_ > 0 ? reach.possible.least : -reach.possible.most;
        if (piece.possible < infinity) pieces_.push(piece);
    }

    pr::Capsule capsule_;
    Affine to_world_;
    Point point_;
    std::span<const pr::Plane> planes_;
    double blur_;
    double sign_ = 1;
    double sure_ = infinity;
    std::priority_queue<Piece> pieces_;
};

} // namespace

Reach reach_of(const std::vector<Point>& corners, Point point, std::span<const pr::Plane> planes, double blur) {
    const Span sure = span_of(left_by(corners, planes, -blur), point);
    const Span possible = planes.empty() ? sure : span_of(left_by(corners, planes, blur), point);
    return {{sure.least + blur, sure.most - blur}, {possible.least - blur, possible.most + blur}};
}

std::vector<Reach> reaches_of(const Object& object, Point point, std::span<const pr::Plane> planes) {
    const double blur = 2 * object.blur + 64 * double_step * norm(point);
    if (const Geometry* geometry = object.geometry()) {
        std::vector<Reach> reaches(geometry->primitive_count());
        for (std::uint32_t id = 0; id < reaches.size(); ++id) {
            std::vector<Point> corners;
            for (std::uint32_t k = 0; k < geometry->corner_count(); ++k) corners.push_back(object.corner(id, k));
            reaches[id] = corners.size() == 3
                              ? reach_of_triangle({corners[0], corners[1], corners[2]}, point, planes, blur)
                              : reach_of(corners, point, planes, blur);
        }
        return reaches;
    }
    if (const std::optional<Affine> frame = box_frame(object)) return {reach_of_box(*frame, point, planes, blur)};

    const auto* sphere = std::get_if<pr::Sphere>(&object.form);
    RoundSearch search(sphere ? pr::Capsule{sphere->center, sphere->center, sphere->radius}
                              : std::get<pr::Capsule>(object.form),
                       Affine::from(object.desc.transform), point, planes, blur);
    const std::array least = search.bounds(1);
    const std::array most = search.bounds(-1);
    return {{{least[0], -most[0]}, {least[1], -most[1]}}};
}

} // namespace oracle
