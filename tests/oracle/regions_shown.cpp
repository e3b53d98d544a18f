// What shows in a region: a brute-force pick for every sample.
#include "oracle/crossings.hpp"
#include "oracle/regions.hpp"
#include "oracle/styles.hpp"
#include "oracle/view.hpp"

namespace oracle {

namespace {

/// More than the few float steps by which a surface must be in front to hide a point.
double generous_slack(const Object& object) {
    const Affine transform = Affine::from(object.desc.transform);
    const pr::Box box = local_bounds(object.form);
    double reach = transform.stretch() * std::max(norm(box.lower), norm(box.upper));
    for (const Point& vertex : object.vertices) reach = std::max(reach, norm(vertex - transform.origin));
    return 64 * float_step * reach + 64 * object.blur;
}

class Looker {
public:
    Looker(const World& world, const pr::Camera& camera, const Area& area, const pr::Filter& filter, double bias)
        : world_(world), drawn_(drawn_objects(world, camera)), camera_(camera), area_(area), filter_(filter),
          bias_(bias), planes_(view_planes(camera)) {
        planes_.insert(planes_.end(), filter.clip_planes.begin(), filter.clip_planes.end());
        for (const Object& object : drawn_) slacks_[object.id] = generous_slack(object);
    }

    [[nodiscard]] const Object& drawn(std::size_t index) const { return drawn_[index]; }

    void try_pixels(Placings& placings) const {
        for (const pr::Vec2 cursor : pixel_centers(camera_)) {
            const Truth inside = fills(area_, cursor, 1e-6);
            if (inside == Truth::no) continue;
            const std::vector<Crossing> all = crossings(drawn_, camera_, cursor, filter_);
            for (const Crossing& crossing : all) {
                Truth front = both(inside, truth(crossing.sure, true));
                for (const Crossing& other : all) {
                    if (&other == &crossing) continue;
                    front = both(front,
                                 truth(surely_before(crossing, other), !other.sure || !surely_before(other, crossing)));
                }
                const std::size_t index = index_of(crossing.hit.object);
                Placing& placing = placings[index][crossing.hit.primitive];
                placing.shows = placing.picked = either(placing.picked, front);
            }
        }
    }

    [[nodiscard]] Truth try_own_samples(const Object& object, std::uint32_t id) const {
        const Geometry* geometry = object.geometry();
        if (!geometry) {
            const pr::Box box = local_bounds(object.form);
            return try_surface(object, id,
                               Affine::from(object.desc.transform).point((Point(box.lower) + box.upper) * 0.5));
        }
        const std::uint32_t count = geometry->corner_count();
        Point centroid = object.corner(id, 0);
        for (std::uint32_t k = 1; k < count; ++k)
            centroid = centroid + (object.corner(id, k) - object.corner(id, 0)) * (1.0 / count);
        const Truth at_centroid =
            count == 3 ? try_surface(object, id, centroid)
                       : both(in_region(object, centroid),
                              try_point(object, centroid, {object.corner(id, 0), object.corner(id, count - 1)}));
        return either(both(at_centroid, is_kept(object, centroid)), count == 2 ? try_line(object, id, 0) : Truth::no);
    }

    [[nodiscard]] Truth try_vertex(const Object& object, std::uint32_t id, std::uint32_t corner) const {
        const Point point = object.corner(id, corner);
        const Truth there = both(both(in_region(object, point), is_kept(object, point)), is_drawn(object, id, point));
        return there == Truth::no ? there : both(there, try_point(object, point, {point}));
    }

    [[nodiscard]] Truth try_side(const Object& object, std::uint32_t id, std::uint32_t side) const {
        const std::vector<Point> ends{object.corner(id, side), object.corner(id, (side + 1) % 3)};
        const Point middle = (ends[0] + ends[1]) * 0.5;
        Truth there = both(both(in_region(object, middle), is_kept(object, middle)), is_drawn(object, id, middle));
        if (there != Truth::no) there = both(there, try_point(object, middle, ends));
        return there == Truth::yes ? there : either(there, try_line(object, id, side));
    }

private:
    [[nodiscard]] std::size_t index_of(pr::ObjectId id) const {
        return static_cast<std::size_t>(&world_.object(id) - world_.objects().data());
    }

    /// The cosine of the angle at which a ray meets what it crosses, or less.
    [[nodiscard]] double squareness(const Crossing& crossing, Point direction) const {
        if (crossing.hit.kind == pr::HitKind::point) return 1;
        if (crossing.hit.kind != pr::HitKind::line) return std::abs(inner(crossing.hit.normal, direction));
        const Object& line = drawn_[index_of(crossing.hit.object)];
        const Point along = line.corner(crossing.hit.primitive, 1) - line.corner(crossing.hit.primitive, 0);
        return norm(along) > 0 ? norm(outer(unit(along), direction)) : 1;
    }

    /// A mesh's cap is not the face that it takes its number from.
    static bool is_on(const Crossing& crossing, const Object& object, std::uint32_t id) {
        return crossing.hit.object == object.id && crossing.hit.primitive == id &&
               (crossing.hit.kind != pr::HitKind::cap || !object.geometry());
    }

    /// Whether culling and alpha leave a place on a primitive's rim.
    [[nodiscard]] Truth is_drawn(const Object& object, std::uint32_t id, Point point) const {
        const Geometry& geometry = *object.geometry();
        if (geometry.corner_count() < 3) return Truth::yes;
        const Point u = object.corner(id, 1) - object.corner(id, 0);
        const Point v = object.corner(id, 2) - object.corner(id, 0);
        const Point normal = outer(u, v);
        const double doubt = 64 * object.blur * (norm(u) + norm(v)) / norm(normal);
        const std::optional<pr::Vec2> cursor = cursor_at(camera_, point);
        if (!cursor || !(doubt < 0.01)) return Truth::perhaps;
        const double facing = inner(object.normal(id), ray_at(camera_, *cursor).direction) *
                              (object.desc.cull == pr::Cull::back ? -1 : 1);
        const double slack = doubt + 1e-9;
        const Truth faces = object.desc.cull == pr::Cull::none ? Truth::yes : truth(facing > slack, facing >= -slack);

        const Point way = point - object.corner(id, 0);
        const double b = inner(outer(way, v), normal) / inner(normal, normal);
        const double c = inner(outer(u, way), normal) / inner(normal, normal);
        double least = infinity;
        double most = -infinity;
        for (const double db : {-slack, 0.0, slack}) {
            for (const double dc : {-slack, 0.0, slack}) {
                const double margin = geometry.alpha_margin(id, {1 - b - db - c - dc, b + db, c + dc});
                least = std::min(least, margin);
                most = std::max(most, margin);
            }
        }
        return both(faces, truth(least > 4 * float_step, most >= -4 * float_step));
    }

    [[nodiscard]] Truth is_kept(const Object& object, Point point) const {
        return truth(!cut({point}, planes_, -16 * object.blur).empty(),
                     !cut({point}, planes_, 16 * object.blur).empty());
    }

    [[nodiscard]] Truth in_region(const Object& object, Point point) const {
        const std::optional<pr::Vec2> cursor = cursor_at(camera_, point);
        if (!cursor || !in_viewport(camera_, *cursor)) return Truth::no;
        return fills(area_, *cursor, 1e-6 + window_blur(camera_, point, 16 * object.blur));
    }

    /// Whether none of `all` but the owner's own primitive hides what is `distance` along `ray`.
    [[nodiscard]] Truth is_unhidden(const Object& owner, std::uint32_t id, const pr::Ray& ray, double distance,
                                    const std::vector<Crossing>& all) const {
        Truth clear = Truth::yes;
        for (const Crossing& other : all) {
            if (is_on(other, owner, id) || other.overlay < owner.desc.style.overlay) continue;
            const double lead = other.overlay > owner.desc.style.overlay
                                    ? 1e200
                                    : distance - owner.desc.style.depth_bias - other.depth() - bias_;
            const double across = (lead - other.depth_slack()) * squareness(other, ray.direction);
            const bool hides = other.sure && across > slacks_.at(owner.id) + slacks_.at(other.hit.object);
            clear = both(clear, truth(lead + other.distance_slack + owner.blur < 0, !hides));
        }
        return clear;
    }

    /// A pose leaves the point itself in doubt, so that the edge of what hides it may pass on either side.
    template <class Try> [[nodiscard]] Truth all_around(const Object& object, Point point, Try attempt) const {
        const std::optional<pr::Vec2> cursor = cursor_at(camera_, point);
        if (!cursor) return Truth::no;
        const Truth here = attempt(*cursor);
        const double step = window_blur(camera_, point, object.blur);
        if (step < 1e-7) return here;
        if (step > 1) return Truth::perhaps;
        for (const pr::Vec2 way : {pr::Vec2{1, 1}, pr::Vec2{-1, 1}, pr::Vec2{1, -1}, pr::Vec2{-1, -1}}) {
            const pr::Vec2 beside{cursor->x + way.x * step, cursor->y + way.y * step};
            if (!in_viewport(camera_, beside) || attempt(beside) != here) return Truth::perhaps;
        }
        return here;
    }

    /// The object's primitives that have all of `corners` hold the point and do not hide it.
    [[nodiscard]] Truth try_point(const Object& object, Point point, const std::vector<Point>& corners) const {
        const auto holds_it = [&](const Crossing& other) {
            return other.hit.object == object.id && other.hit.kind != pr::HitKind::cap &&
                   std::all_of(corners.begin(), corners.end(), [&](Point corner) {
                       for (std::uint32_t k = 0; k < object.geometry()->corner_count(); ++k) {
                           if (norm(object.corner(other.hit.primitive, k) - corner) == 0) return true;
                       }
                       return false;
                   });
        };
        return all_around(object, point, [&](pr::Vec2 cursor) {
            const pr::Ray ray = ray_at(camera_, cursor);
            std::vector<Crossing> all = crossings(drawn_, camera_, cursor, filter_);
            std::erase_if(all, holds_it);
            for (Crossing& other : all) {
                if (corners.size() == 1 && other.hit.object == object.id)
                    other.depth_bias -= own_stroke_bias(object, camera_, point);
            }
            return is_unhidden(object, ~0U, ray, inner(point - ray.origin, ray.direction), all);
        });
    }

    /// Whether a triangle or shape is drawn under the cursor over `point`, and nothing hides it there.
    [[nodiscard]] Truth try_surface(const Object& object, std::uint32_t id, Point point) const {
        const Truth inside = in_region(object, point);
        if (inside == Truth::no) return inside;
        return both(inside, all_around(object, point, [&](pr::Vec2 cursor) {
                        const pr::Ray ray = ray_at(camera_, cursor);
                        const std::vector<Crossing> all = crossings(drawn_, camera_, cursor, filter_);
                        Truth shows = Truth::no;
                        for (const Crossing& own : all) {
                            if (!is_on(own, object, id)) continue;
                            shows = either(shows, both(truth(own.sure, true),
                                                       is_unhidden(object, id, ray, own.hit.distance, all)));
                        }
                        return is_edge_on(object, id, ray) ? Truth::perhaps : shows;
                    }));
    }

    /// Within two millionths of a radian, or so nearly that the ray may miss its centroid altogether.
    static bool is_edge_on(const Object& object, std::uint32_t id, const pr::Ray& ray) {
        if (!object.geometry()) return false;
        const Point u = object.corner(id, 1) - object.corner(id, 0);
        const Point v = object.corner(id, 2) - object.corner(id, 0);
        return std::abs(inner(outer(u, v), ray.direction)) <=
               64 * object.blur * (norm(u) + norm(v)) + 2e-6 * norm(outer(u, v));
    }

    [[nodiscard]] Truth try_line(const Object& object, std::uint32_t id, std::uint32_t side) const {
        const std::vector<Point> corners{object.corner(id, side), object.corner(id, (side + 1) % 3)};
        const std::vector<Point> ends = cut(corners, planes_, 0);
        if (ends.empty()) return Truth::perhaps;
        const pr::Vec2 from = cursor_at(camera_, ends.front()).value_or(pr::Vec2{});
        const pr::Vec2 to = cursor_at(camera_, ends.back()).value_or(pr::Vec2{});
        const double scale = camera_.options().pixel_scale;
        const double doubt = 1e-6 + scale * std::max(window_blur(camera_, ends.front(), 16 * object.blur),
                                                     window_blur(camera_, ends.back(), 16 * object.blur));
        const double span = scale * std::hypot(to.x - from.x, to.y - from.y);

        // The shares of the way at which it passes from one pixel to the next.
        std::vector<double> stops{0, 1};
        for (const auto& [a, b] : {std::pair{from.x * scale, to.x * scale}, std::pair{from.y * scale, to.y * scale}}) {
            for (auto border = static_cast<int>(std::ceil(std::min(a, b))); border < std::max(a, b); ++border) {
                stops.push_back((border - a) / (b - a));
            }
        }
        std::sort(stops.begin(), stops.end());
        Truth shows = Truth::no;
        for (std::size_t i = 1; i < stops.size() && shows != Truth::yes; ++i) {
            const double share = (stops[i - 1] + stops[i]) / 2;
            const pr::Vec2 cursor{from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
            const pr::Vec2 pixel{(std::floor(cursor.x * scale) + 0.5) / scale,
                                 (std::floor(cursor.y * scale) + 0.5) / scale};
            // A triangle's edge is not tried within half a pixel of its ends.
            const double clearance =
                object.geometry()->corner_count() == 3 ? std::min(share, 1 - share) * span - 0.5 : infinity;
            if (clearance < -4 * doubt) continue;
            if ((stops[i] - stops[i - 1]) * span < 4 * doubt || clearance < 4 * doubt) {
                shows = Truth::perhaps;
            } else if (in_viewport(camera_, pixel) && fills(area_, pixel, 1e-6) != Truth::no) {
                const Point point = under(cursor, ends.front(), ends.back());
                const Truth there = both(fills(area_, pixel, 1e-6), is_drawn(object, id, point));
                if (there != Truth::no) shows = either(shows, both(there, try_point(object, point, corners)));
            }
        }
        return shows;
    }

    /// The point of a segment that is nearest the ray at `cursor`.
    [[nodiscard]] Point under(pr::Vec2 cursor, Point a, Point b) const {
        const pr::Ray ray = ray_at(camera_, cursor);
        const Point start = outer(a - ray.origin, ray.direction);
        const Point along = outer(b - a, ray.direction);
        return a - (b - a) * (inner(start, along) / inner(along, along));
    }

    const World& world_;
    std::vector<Object> drawn_;
    const pr::Camera& camera_;
    const Area& area_;
    const pr::Filter& filter_;
    double bias_;
    std::vector<pr::Plane> planes_;
    std::map<pr::ObjectId, double> slacks_;
};

} // namespace

std::vector<pr::Vec2> pixel_centers(const pr::Camera& camera) {
    const pr::Viewport& port = camera.viewport();
    const double scale = camera.options().pixel_scale;
    std::vector<pr::Vec2> cursors;
    for (auto row = static_cast<int>(port.y) - 1; row <= port.y + port.height; ++row) {
        for (auto column = static_cast<int>(port.x) - 1; column <= port.x + port.width; ++column) {
            const pr::Vec2 cursor{(column + 0.5) / scale, (row + 0.5) / scale};
            if (in_viewport(camera, cursor)) cursors.push_back(cursor);
        }
    }
    return cursors;
}

void find_shown(const World& world, const pr::Camera& camera, const Area& area, const pr::Filter& filter, double bias,
                Placings& placings, AllParts* parts) {
    const Looker looker(world, camera, area, filter, bias);
    looker.try_pixels(placings);
    for (std::size_t index = 0; index < placings.size(); ++index) {
        for (std::uint32_t id = 0; id < placings[index].size(); ++id) {
            const Object& object = looker.drawn(index);
            for (std::uint32_t k = 0; parts && object.geometry() && k < 3; ++k) {
                auto& [corners, sides] = (*parts)[index][id];
                if (corners[k].touches != Truth::no) corners[k].shows = looker.try_vertex(object, id, k);
                if (sides[k].touches != Truth::no) sides[k].shows = looker.try_side(object, id, k);
            }
            Placing& placing = placings[index][id];
            if (placing.touches == Truth::no || placing.shows == Truth::yes) continue;
            placing.shows = either(placing.shows, looker.try_own_samples(object, id));
        }
    }
}

} // namespace oracle
