#include "common/triangulate.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstddef>
#include <deque>
#include <numeric>

namespace pickray::io::detail {
namespace {

/// The two axes along which a polygon looks largest, ordered so that it runs anticlockwise.
struct Projection {
    std::size_t u = 0;
    std::size_t v = 1;

    Vec2 operator()(Vec3 p) const { return {p[u], p[v]}; }
};

Vec3 area_normal(std::span<const Vec3> outline) {
    Vec3 sum;
    for (std::size_t i = 2; i < outline.size(); ++i)
        sum = sum + cross(outline[i - 1] - outline[0], outline[i] - outline[0]);
    return sum;
}

Projection project_along(Vec3 normal) {
    std::size_t axis = std::abs(normal.x) > std::abs(normal.y) ? 0 : 1;
    if (std::abs(normal.z) >= std::abs(normal[axis])) axis = 2;
    const std::size_t u = (axis + 1) % 3;
    const std::size_t v = (axis + 2) % 3;
    return normal[axis] > 0 ? Projection{u, v} : Projection{v, u};
}

/// Whether the outline only turns left, and goes round once.
bool is_convex(std::span<const Vec3> outline, Projection project) {
    constexpr double straight = 1e-12; // In radians: what rounding leaves of corners written on one line.
    const auto edge = [&](std::size_t i) { return project(outline[i] - outline[i == 0 ? outline.size() - 1 : i - 1]); };
    Vec2 before;
    for (std::size_t i = outline.size(); i-- > 0 && before == Vec2{};) before = edge(i);
    int laps = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Vec2 after = edge(i);
        if (after == Vec2{}) continue;
        if (before.x * after.y - before.y * after.x < -straight * dot(before, after)) return false;
        if (before.y < 0 && after.y >= 0) ++laps;
        before = after;
    }
    return laps <= 1;
}

/// A corner on a grid of 2^30 steps, where every test of sides is exact and so none contradicts another.
struct Point {
    std::int64_t x = 0;
    std::int64_t y = 0;

    friend auto operator<=>(const Point&, const Point&) = default; // NOLINT(modernize-use-nullptr)
};

std::int64_t turn(Point a, Point b, Point c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

std::vector<Point> snap(std::span<const Vec3> outline, Projection project) {
    Vec2 reach;
    for (const Vec3& corner : outline) {
        const Vec2 p = project(corner - outline[0]);
        reach = {std::max(reach.x, std::abs(p.x)), std::max(reach.y, std::abs(p.y))};
    }
    const auto on_grid = [](double value, double largest) {
        return largest > 0 ? std::llround(std::ldexp(value, 28 - std::ilogb(largest))) : 0;
    };
    std::vector<Point> points;
    points.reserve(outline.size());
    for (const Vec3& corner : outline) {
        const Vec2 p = project(corner - outline[0]);
        points.push_back({on_grid(p.x, reach.x), on_grid(p.y, reach.y)});
    }
    return points;
}

/// The places that the outline visits more than once, sorted.
std::vector<Point> repeated_points(std::vector<Point> points) {
    std::sort(points.begin(), points.end());
    std::vector<Point> repeated;
    for (std::size_t i = 1; i < points.size(); ++i) {
        if (points[i] == points[i - 1]) repeated.push_back(points[i]);
    }
    return repeated;
}

/// The corners that are still in the outline, as a k-d tree: the middle of each range of `nodes_` is its root.
class CornerTree {
public:
    explicit CornerTree(const std::vector<Point>& points) : nodes_(points.size()), places_(points.size()) {
        for (std::uint32_t i = 0; i < points.size(); ++i) nodes_[i] = {points[i], i};
        build(0, nodes_.size());
    }

    void remove(std::uint32_t corner) {
        const std::size_t place = places_[corner];
        nodes_[place].present = false;
        for (std::size_t begin = 0, end = nodes_.size();;) {
            const std::size_t middle = std::midpoint(begin, end);
            --nodes_[middle].count;
            if (place == middle) return;
            if (place < middle) {
                end = middle;
            } else {
                begin = middle + 1;
            }
        }
    }

    /// Whether a corner lies in or on an anticlockwise triangle, other than at its corners, which keyholes repeat.
    [[nodiscard]] bool any_in(Point a, Point b, Point c) const {
        const Point low{std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y})};
        const Point high{std::max({a.x, b.x, c.x}), std::max({a.y, b.y, c.y})};
        return any_in({a, b, c, low, high}, 0, nodes_.size());
    }

private:
    struct Node {
        Point point;
        std::uint32_t corner = 0;
        bool present = true;
        std::size_t count = 0; ///< Of the present corners in its range.
        Point low;
        Point high;
    };

    struct Triangle {
        Point a, b, c, low, high;

        /// False if no corner within the box can count. Exact for a box that is a point.
        [[nodiscard]] bool meets(Point from, Point to) const {
            if (to.x < low.x || from.x > high.x || to.y < low.y || from.y > high.y) return false;
            if (from == to && (from == a || from == b || from == c)) return false;
            const auto reaches_left = [&](Point p, Point q) {
                return turn(p, q, {q.y > p.y ? from.x : to.x, q.x > p.x ? to.y : from.y}) >= 0;
            };
            return reaches_left(a, b) && reaches_left(b, c) && reaches_left(c, a);
        }
    };

    void build(std::size_t begin, std::size_t end) {
        if (begin == end) return;
        Point low = nodes_[begin].point;
        Point high = low;
        for (std::size_t i = begin; i < end; ++i) {
            const Point p = nodes_[i].point;
            low = {std::min(low.x, p.x), std::min(low.y, p.y)};
            high = {std::max(high.x, p.x), std::max(high.y, p.y)};
        }
        const auto axis = high.x - low.x > high.y - low.y ? &Point::x : &Point::y;
        const std::size_t middle = std::midpoint(begin, end);
        std::nth_element(nodes_.data() + begin, nodes_.data() + middle, nodes_.data() + end,
                         [axis](const Node& p, const Node& q) { return p.point.*axis < q.point.*axis; });
        Node& root = nodes_[middle];
        root = {root.point, root.corner, true, end - begin, low, high};
        places_[root.corner] = middle;
        build(begin, middle);
        build(middle + 1, end);
    }

    [[nodiscard]] bool any_in(const Triangle& triangle, std::size_t begin, std::size_t end) const {
        if (begin == end) return false;
        const std::size_t middle = std::midpoint(begin, end);
        const Node& root = nodes_[middle];
        if (root.count == 0 || !triangle.meets(root.low, root.high)) return false;
        return (root.present && triangle.meets(root.point, root.point)) || any_in(triangle, begin, middle) ||
               any_in(triangle, middle + 1, end);
    }

    std::vector<Node> nodes_;
    std::vector<std::size_t> places_;
};

/// Ear clipping (Meisters 1975). Cutting an ear off changes only whether its two neighbours are ears, so only they are
/// tried again. They go to the back of the queue, which keeps the triangles small and the searches short.
class EarClipper {
public:
    EarClipper(std::vector<Point> points, std::vector<std::uint32_t>& triangles)
        : points_(std::move(points)), repeated_(repeated_points(points_)), tree_(points_), links_(points_.size()),
          triangles_(triangles) {
        const auto count = static_cast<std::uint32_t>(points_.size());
        for (std::uint32_t i = 0; i < count; ++i) links_[i] = {(i + count - 1) % count, (i + 1) % count};
        for (std::uint32_t i = 0; i < count; ++i) enqueue(i);
    }

    void run() {
        for (std::size_t left = points_.size(); left > 2; --left) clip(next_ear());
    }

private:
    struct Link {
        std::uint32_t before = 0;
        std::uint32_t after = 0;
        std::uint32_t version = 0;
    };

    struct Candidate {
        std::uint32_t corner = 0;
        std::uint32_t version = 0;
    };

    // Spikes and repeated corners go first: they have no area, and make their neighbours look like ears. A corner that
    // is visited twice goes last: it may be a bend in a bridge of no width, which only looks like an ear.
    void enqueue(std::uint32_t corner) {
        const Point a = points_[links_[corner].before];
        const Point b = points_[corner];
        const Point c = points_[links_[corner].after];
        const Candidate candidate{corner, ++links_[corner].version};
        if (turn(a, b, c) > 0) {
            (std::binary_search(repeated_.begin(), repeated_.end(), b) ? doubtful_ : convex_).push_back(candidate);
        } else if (turn(a, b, c) == 0 && (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y) <= 0) {
            spikes_.push_back(candidate);
        }
    }

    /// Drops the candidates at the front whose neighbours have changed since. False if none is left.
    bool has_current(std::deque<Candidate>& queue) const {
        while (!queue.empty() && queue.front().version != links_[queue.front().corner].version) queue.pop_front();
        return !queue.empty();
    }

    std::uint32_t next_ear() {
        if (has_current(spikes_)) return spikes_.front().corner;
        for (std::deque<Candidate>* queue : {&convex_, &doubtful_}) {
            for (; has_current(*queue); queue->pop_front()) {
                const std::uint32_t corner = queue->front().corner;
                const Link& link = links_[corner];
                if (!tree_.any_in(points_[link.before], points_[corner], points_[link.after])) return corner;
                blocked_.push_back(queue->front());
            }
        }
        // Only an outline that crosses itself runs out of ears, and it has no right answer.
        return has_current(blocked_) ? blocked_.front().corner : survivor_;
    }

    void clip(std::uint32_t corner) {
        const Link link = links_[corner];
        triangles_.insert(triangles_.end(), {link.before, corner, link.after});
        tree_.remove(corner);
        ++links_[corner].version;
        links_[link.before].after = link.after;
        links_[link.after].before = link.before;
        enqueue(link.before);
        enqueue(link.after);
        survivor_ = link.after;
    }

    std::vector<Point> points_;
    std::vector<Point> repeated_;
    CornerTree tree_;
    std::vector<Link> links_;
    std::deque<Candidate> spikes_;
    std::deque<Candidate> convex_;
    std::deque<Candidate> doubtful_;
    std::deque<Candidate> blocked_;
    std::uint32_t survivor_ = 0;
    std::vector<std::uint32_t>& triangles_;
};

} // namespace

void triangulate(std::span<const Vec3> outline, std::vector<std::uint32_t>& triangles) {
    triangles.clear();
    const Vec3 normal = area_normal(outline);
    const Projection project = project_along(normal);
    if (outline.size() > 3 && normal != Vec3{} && !is_convex(outline, project)) {
        EarClipper(snap(outline, project), triangles).run();
        return;
    }
    for (std::uint32_t i = 2; i < outline.size(); ++i) triangles.insert(triangles.end(), {0, i - 1, i});
}

} // namespace pickray::io::detail
