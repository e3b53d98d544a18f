#include "oracle/regions.hpp"

#include "oracle/styles.hpp"
#include "oracle/view.hpp"

#include <numbers>

namespace oracle {

namespace {

using Polygon = std::vector<Point>;

Point lifted(pr::Vec2 p) { return {p.x, p.y, 0}; }

/// Signed, from the line through `a` and `b`.
double offset_from(pr::Vec2 a, pr::Vec2 b, pr::Vec2 p) {
    const Point along = lifted(b) - lifted(a);
    return norm(along) > 0 ? outer(along, lifted(p) - lifted(a)).z / norm(along) : 0;
}

/// Whether two segments cross with every end farther than `margin` from the other's line.
bool cross_firmly(pr::Vec2 a, pr::Vec2 b, pr::Vec2 c, pr::Vec2 d, double margin) {
    const auto apart = [margin](double p, double q) { return std::min(p, q) < -margin && std::max(p, q) > margin; };
    return apart(offset_from(a, b, c), offset_from(a, b, d)) && apart(offset_from(c, d, a), offset_from(c, d, b));
}

/// What is left of a polygon, in the window.
struct Image {
    Outline corners;
    double margin = 1e-6;

    Image(const pr::Camera& camera, const Polygon& polygon, double blur) {
        for (const Point& point : polygon) {
            margin = std::max(margin, window_blur(camera, point, blur));
            corners.push_back(cursor_at(camera, point).value_or(pr::Vec2{}));
        }
    }

    /// Makes a point or a segment a polygon inside its stroke, or else one around it.
    void widen(double radius, bool around) {
        constexpr int steps = 32;
        constexpr double step = std::numbers::pi / steps;
        if (corners.empty()) return;
        const std::array ends{corners.front(), corners.back()};
        const double first = std::atan2(ends[1].y - ends[0].y, ends[1].x - ends[0].x) + std::numbers::pi / 2;
        const double reach = around ? radius / std::cos(step / 2) : radius;
        corners.clear();
        for (std::size_t end = 0; end < 2; ++end) {
            for (int k = 0; k <= steps; ++k) {
                const double angle = first + (end == 0 ? k : k + steps) * step;
                corners.push_back({ends[end].x + reach * std::cos(angle), ends[end].y + reach * std::sin(angle)});
            }
        }
    }

    /// Moves the viewport's sides out by `shift`, and tells whether they keep all of it.
    bool cut_to_viewport(const pr::Camera& camera, double shift) {
        const pr::Viewport& port = camera.viewport();
        const double scale = camera.options().pixel_scale;
        const std::vector<pr::Plane> sides{{{scale, 0, 0}, -port.x},
                                           {{-scale, 0, 0}, port.x + port.width},
                                           {{0, scale, 0}, -port.y},
                                           {{0, -scale, 0}, port.y + port.height}};
        Polygon whole;
        for (const pr::Vec2 corner : corners) whole.push_back(lifted(corner));
        corners.clear();
        for (const Point corner : cut(whole, sides, shift)) corners.push_back({corner.x, corner.y});
        return std::all_of(whole.begin(), whole.end(), [&](Point p) { return !cut({p}, sides, shift).empty(); });
    }

    /// Whether it has a part inside the outline, or with `outside` a part outside.
    [[nodiscard]] Truth has_part(const Area& area, bool outside) const {
        if (!area.radius) return has_part(area.outline, outside);
        Truth found = outside || corners.empty() ? Truth::no : fills(corners, area.center, margin);
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Point nearest =
                nearest_on_segment(lifted(area.center), lifted(corners[i]), lifted(corners[(i + 1) % corners.size()]));
            const Truth inside = fills(area, outside ? corners[i] : pr::Vec2{nearest.x, nearest.y}, margin);
            found = either(found, outside ? truth(inside == Truth::no, inside != Truth::yes) : inside);
        }
        return found;
    }

    [[nodiscard]] Truth has_part(const Outline& outline, bool outside) const {
        Truth found = Truth::no;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Truth inside = fills(outline, corners[i], margin);
            found = either(found, outside ? truth(inside == Truth::no, inside != Truth::yes) : inside);
            for (std::size_t j = 0; j < outline.size() && found != Truth::yes; ++j) {
                const auto crosses = [&](double by) {
                    return cross_firmly(corners[i], corners[(i + 1) % corners.size()], outline[j],
                                        outline[(j + 1) % outline.size()], by);
                };
                if (crosses(0)) found = truth(crosses(margin), true);
            }
        }
        for (std::size_t j = 0; j < outline.size() && found != Truth::yes; ++j) {
            found = either(found, fills(corners, outline[j], margin));
        }
        return found;
    }
};

struct Placer {
    const pr::Camera& camera;
    const Area& area;
    const pr::Filter& filter;
    std::vector<pr::Plane> view = view_planes(camera);

    [[nodiscard]] Placing operator()(const Object& object, const Polygon& polygon, double blur) const {
        if (object.is_wide()) return place_stroke(polygon, blur, object.desc.style.width / 2);
        Placing placing = place(polygon, blur, filter.clip_planes);
        if (!filter.caps || polygon.size() < 3) return placing;
        // It may stand for a cap anywhere in front of what lies behind that cap's plane. Picks judge those.
        for (const pr::Plane& plane : filter.clip_planes) {
            std::vector<pr::Plane> planes = view;
            planes[1] = plane;
            const Polygon behind = cut(polygon, {plane}, blur);
            if (Image(camera, cut(behind, planes, blur), blur).has_part(area, false) != Truth::no)
                placing.touches = either(placing.touches, Truth::perhaps);
            if (place(behind, blur, {}).stays != Truth::yes) placing.stays = both(placing.stays, Truth::perhaps);
        }
        return placing;
    }

    [[nodiscard]] Placing place_stroke(const Polygon& line, double blur, double radius) const {
        const std::vector<pr::Plane> ends{view[0], view[1]};
        const Polygon most = cut(line, filter.clip_planes, blur);
        const Polygon least = cut(line, filter.clip_planes, -blur);
        Image widest(camera, cut(most, ends, blur), blur);
        Image narrowest(camera, cut(least, ends, -blur), blur);
        if (widest.margin > radius / 2) return {Truth::perhaps, Truth::perhaps};
        widest.widen(radius, true);
        narrowest.widen(radius, false);
        const auto is_between = [&](const Polygon& points, double shift) {
            return std::all_of(points.begin(), points.end(), [&](Point p) { return !cut({p}, ends, shift).empty(); });
        };
        const bool surely_seen = Image(widest).cut_to_viewport(camera, -widest.margin) && is_between(most, -blur);
        const bool perhaps_seen = Image(narrowest).cut_to_viewport(camera, widest.margin) && is_between(least, blur);
        widest.cut_to_viewport(camera, widest.margin);
        narrowest.cut_to_viewport(camera, -widest.margin);
        return {truth(narrowest.has_part(area, false) == Truth::yes, widest.has_part(area, false) != Truth::no),
                truth(surely_seen && widest.has_part(area, true) == Truth::no,
                      perhaps_seen && narrowest.has_part(area, true) != Truth::yes)};
    }

    [[nodiscard]] Placing place(const Polygon& polygon, double blur, const std::vector<pr::Plane>& clips) const {
        const Polygon most = cut(polygon, clips, blur);
        const Polygon least = cut(polygon, clips, -blur);
        const Image widest(camera, cut(most, view, blur), blur);
        const Image narrowest(camera, cut(least, view, -blur), blur);
        const auto is_in_view = [&](const Polygon& points, double shift) {
            return std::all_of(points.begin(), points.end(), [&](Point p) { return !cut({p}, view, shift).empty(); });
        };
        return {truth(narrowest.has_part(area, false) == Truth::yes, widest.has_part(area, false) != Truth::no),
                truth(is_in_view(most, -blur) && widest.has_part(area, true) == Truth::no,
                      is_in_view(least, blur) && narrowest.has_part(area, true) != Truth::yes)};
    }
};

/// Flat faces, and how far the true surface may be from them.
struct Faces {
    std::vector<Polygon> list;
    double error = 0;
};

struct FacesOf {
    Faces operator()(const SharedGeometry&) const { return {}; }
    Faces operator()(const pr::Sphere& s) const { return (*this)(pr::Capsule{s.center, s.center, s.radius}); }
    Faces operator()(const pr::Box& b) const {
        return (*this)(
            pr::OrientedBox{((Point(b.lower) + b.upper) * 0.5).vec3(), ((Point(b.upper) - b.lower) * 0.5).vec3()});
    }

    Faces operator()(const pr::OrientedBox& box) const {
        Faces faces;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto arm = [&](std::size_t k) {
                return Point(box.axes[(axis + k) % 3]) * box.half_size[(axis + k) % 3];
            };
            for (const Point middle : {Point(box.center) + arm(0), Point(box.center) - arm(0)}) {
                faces.list.push_back({middle + arm(1) + arm(2), middle + arm(1) - arm(2), middle - arm(1) - arm(2),
                                      middle - arm(1) + arm(2)});
            }
        }
        return faces;
    }

    /// By latitude and longitude, with the equator twice.
    Faces operator()(const pr::Capsule& capsule) const {
        constexpr int steps = 10;
        constexpr double step = std::numbers::pi / 2 / steps;
        const Point axis = capsule.a == capsule.b ? Point{0, 1, 0} : unit(Point(capsule.b) - capsule.a);
        const Point u = perpendicular(axis);
        const auto at = [&](int ring, int meridian) {
            const double angle = (ring > steps ? ring - 1 : ring) * step;
            const Point out = u * std::cos(meridian * step) + outer(axis, u) * std::sin(meridian * step);
            return Point(ring > steps ? capsule.b : capsule.a) +
                   (out * std::sin(angle) - axis * std::cos(angle)) * capsule.radius;
        };
        Faces faces{{}, capsule.radius * (1 - std::cos(step))};
        for (int ring = 0; ring <= 2 * steps; ++ring) {
            for (int m = 0; m < 4 * steps; ++m) {
                faces.list.push_back({at(ring, m), at(ring, m + 1), at(ring + 1, m + 1), at(ring + 1, m)});
            }
        }
        return faces;
    }
};

void add(Placing& whole, const Placing& part) {
    whole = {either(whole.touches, part.touches), both(whole.stays, part.stays), either(whole.shows, part.shows),
             either(whole.picked, part.picked)};
}

Placing place_shape(const Placer& placer, const Object& object) {
    const Affine transform = Affine::from(object.desc.transform);
    Faces faces = std::visit(FacesOf{}, object.form);
    Placing whole;
    for (Polygon& face : faces.list) {
        for (Point& corner : face) corner = transform.point(corner);
        add(whole, placer(object, face, 4 * object.blur + faces.error * transform.stretch()));
    }
    return whole;
}

bool allows(const Placing& placing, const pr::SelectOptions& options, bool selected) {
    return is_selected(placing, options) != (selected ? Truth::no : Truth::yes);
}

std::string judge_object(const std::vector<Placing>& placings, const pr::SelectOptions& options,
                         const pr::Selected* selected) {
    const std::vector<std::uint32_t> ids = selected ? selected->primitives : std::vector<std::uint32_t>{};
    if (!options.primitives) {
        Placing whole;
        for (const Placing& placing : placings) add(whole, placing);
        if (!ids.empty()) return "lists primitives unasked";
        return allows(whole, options, selected != nullptr) ? "" : selected ? "is wrongly selected" : "is missing";
    }
    if (selected && ids.empty()) return "is listed without primitives";
    auto next = ids.begin();
    for (std::uint32_t id = 0; id < placings.size(); ++id) {
        const bool listed = next != ids.end() && *next == id;
        if (listed) ++next;
        if (!allows(placings[id], options, listed)) return (listed ? "wrongly has " : "lacks ") + std::to_string(id);
    }
    return next == ids.end() ? "" : "has primitives out of order or range";
}

} // namespace

Truth fills(const Outline& outline, pr::Vec2 point, double margin) {
    bool odd = false;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const pr::Vec2 a = outline[i];
        const pr::Vec2 b = outline[(i + 1) % outline.size()];
        if (norm(nearest_on_segment(lifted(point), lifted(a), lifted(b)) - lifted(point)) <= margin)
            return Truth::perhaps;
        if ((a.x < point.x) != (b.x < point.x) && a.y + (b.y - a.y) * (point.x - a.x) / (b.x - a.x) < point.y)
            odd = !odd;
    }
    return truth(odd, odd);
}

Truth fills(const Area& area, pr::Vec2 point, double margin) {
    if (!area.radius) return fills(area.outline, point, margin);
    const double out = std::hypot(point.x - area.center.x, point.y - area.center.y) - *area.radius;
    return truth(out < -margin, out <= margin);
}

Truth is_selected(const Placing& placing, const pr::SelectOptions& options) {
    const Truth seen = options.pixels_only ? placing.picked : options.visible_only ? placing.shows : Truth::yes;
    return both(both(placing.touches, seen), options.enclosed ? placing.stays : Truth::yes);
}

std::vector<pr::Plane> view_planes(const pr::Camera& camera) {
    const Affine view = Affine::from(camera.view());
    const auto& e = camera.projection().elements;
    const std::array<pr::Plane, 2> ends = depth_planes(camera);
    std::vector<pr::Plane> planes(ends.begin(), ends.end());
    for (std::size_t row = 0; row < 2; ++row) {
        for (const double sign : {-1.0, 1.0}) {
            const Point slope = Point{e[3], e[7], e[11]} + Point{e[row], e[4 + row], e[8 + row]} * sign;
            planes.push_back(
                {view.transposed().direction(slope).vec3(), inner(slope, view.origin) + e[15] + sign * e[12 + row]});
        }
    }
    return planes;
}

Polygon cut(Polygon polygon, const std::vector<pr::Plane>& planes, double shift) {
    for (const pr::Plane& plane : planes) {
        const auto side = [&](Point p) { return inner(plane.normal, p) + plane.offset + shift * norm(plane.normal); };
        if (std::all_of(polygon.begin(), polygon.end(), [&](Point p) { return side(p) >= 0; })) continue;
        Polygon kept;
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const Point a = polygon[i];
            const Point b = polygon[(i + 1) % polygon.size()];
            if (side(a) >= 0) kept.push_back(a);
            if ((side(a) >= 0) != (side(b) >= 0)) kept.push_back(a + (b - a) * (side(a) / (side(a) - side(b))));
        }
        if (polygon.size() == 2 && kept.size() == 3) kept.pop_back();
        polygon = kept;
    }
    return polygon;
}

double window_blur(const pr::Camera& camera, Point point, double blur) {
    const std::optional<pr::Vec2> still = cursor_at(camera, point);
    double sum = 0;
    for (const Point step : {Point{2, 0, 0}, Point{0, 2, 0}, Point{0, 0, 2}}) {
        const std::optional<pr::Vec2> a = cursor_at(camera, point + step * blur);
        const std::optional<pr::Vec2> b = cursor_at(camera, point - step * blur);
        if (!still || !a || !b) return infinity;
        sum += norm(lifted(*a) - lifted(*b)) / 2;
    }
    return sum;
}

std::vector<Object> drawn_objects(const World& world, const pr::Camera& camera) {
    std::vector<Object> objects = world.objects();
    for (Object& object : objects) {
        std::optional<Object> drawn = as_drawn(object, camera);
        if (drawn) {
            object = *std::move(drawn);
        } else {
            object.desc.visible = false;
        }
    }
    return objects;
}

bool is_offered(const pr::Filter& filter, const Object& object, std::uint32_t primitive) {
    pr::Hit hit;
    hit.object = object.id;
    hit.user_data = object.desc.user_data;
    hit.primitive = primitive;
    return object.seen_by(filter) && (!filter.accept_hit || filter.accept_hit(hit));
}

Placings place_all(const World& world, const pr::Camera& camera, const Area& area, const pr::Filter& filter) {
    const Placer placer{camera, area, filter};
    Placings placings;
    for (const Object& object : drawn_objects(world, camera)) {
        const Geometry* geometry = object.geometry();
        std::vector<Placing>& list = placings.emplace_back(geometry ? geometry->primitive_count() : 1);
        for (std::uint32_t id = 0; id < list.size(); ++id) {
            if (!is_offered(filter, object, id)) continue;
            Polygon corners;
            for (std::uint32_t k = 0; geometry && k < geometry->corner_count(); ++k)
                corners.push_back(object.corner(id, k));
            list[id] = geometry ? placer(object, corners, 16 * object.blur) : place_shape(placer, object);
        }
    }
    return placings;
}

AllParts place_parts(const World& world, const pr::Camera& camera, const Area& area, const pr::Filter& filter) {
    const Placer placer{camera, area, filter};
    AllParts all;
    for (const Object& object : drawn_objects(world, camera)) {
        const Geometry* geometry = object.geometry();
        std::vector<Parts>& list = all.emplace_back(geometry ? geometry->primitive_count() : 0);
        for (std::uint32_t id = 0; id < list.size(); ++id) {
            for (std::uint32_t k = 0; k < geometry->corner_count() && is_offered(filter, object, id); ++k) {
                list[id].corners[k] = placer(object, {object.corner(id, k)}, 16 * object.blur);
                if (geometry->corner_count() == 3)
                    list[id].sides[k] =
                        placer(object, {object.corner(id, k), object.corner(id, (k + 1) % 3)}, 16 * object.blur);
            }
        }
    }
    return all;
}

std::string judge_selection(const World& world, const Placings& placings, const pr::SelectOptions& options,
                            const std::vector<pr::Selected>& answer) {
    for (std::size_t i = 1; i < answer.size(); ++i) {
        if (answer[i - 1].object >= answer[i].object) return "the objects do not ascend";
    }
    std::size_t known = 0;
    for (std::size_t index = 0; index < placings.size(); ++index) {
        const Object& object = world.objects()[index];
        const auto found =
            std::find_if(answer.begin(), answer.end(), [&](const auto& s) { return s.object == object.id; });
        const pr::Selected* selected = found == answer.end() ? nullptr : &*found;
        if (selected && selected->user_data == object.desc.user_data) ++known;
        const std::string fault = judge_object(placings[index], options, selected);
        if (!fault.empty())
            return "object " + std::to_string(index) + (object.geometry() ? " " : ", a shape, ") + fault;
    }
    return known == answer.size() ? "" : "an object or its user data is not the scene's";
}

} // namespace oracle
