#include "query/nearby/rims.hpp"

#include "math/polygon.hpp"
#include "query/crossings.hpp"
#include "query/filtering.hpp"

#include <numbers>

// On the screen, what is drawn of a round shape ends at its silhouette or where a plane cuts it. In the solid's own
// space the silhouette is a cut by a plane too: the eye's polar plane. So every rim is an ellipse or a straight line,
// on a round end or on the tube between the ends, whatever the object's transform.
namespace pickray::detail {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

struct Ellipse {
    Vec3 center;
    Vec3 u;
    Vec3 v;

    [[nodiscard]] Vec3 at(double angle) const { return center + u * std::cos(angle) + v * std::sin(angle); }
};

/// A plane's value along an ellipse, raised by its rounding so that a plane keeps its own cut.
struct Wave {
    Wave(const Plane& plane, const Ellipse& ellipse)
        : cosine(dot(plane.normal, ellipse.u)), sine(dot(plane.normal, ellipse.v)),
          mean(evaluate(plane, ellipse.center) +
               64 * double_roundoff *
                   (dot(abs(plane.normal), abs(ellipse.center) + abs(ellipse.u) + abs(ellipse.v)) +
                    std::abs(plane.offset))) {}

    [[nodiscard]] bool keeps(double angle) const {
        return mean + cosine * std::cos(angle) + sine * std::sin(angle) >= 0;
    }

    double cosine;
    double sine;
    double mean;
};

/// The ranges of angle that all of `waves` keep.
std::vector<std::pair<double, double>> arcs_within(const std::vector<Wave>& waves) {
    std::vector<double> breaks{0, full_turn};
    for (const Wave& wave : waves) {
        const double share = -wave.mean / std::hypot(wave.cosine, wave.sine);
        if (!(std::abs(share) <= 1)) continue;
        for (const double sign : {-1.0, 1.0}) {
            breaks.push_back(
                std::fmod(std::atan2(wave.sine, wave.cosine) + sign * std::acos(share) + full_turn, full_turn));
        }
    }
    std::sort(breaks.begin(), breaks.end());
    std::vector<std::pair<double, double>> arcs;
    for (std::size_t i = 1; i < breaks.size(); ++i) {
        const double middle = (breaks[i - 1] + breaks[i]) / 2;
        if (std::all_of(waves.begin(), waves.end(), [middle](const Wave& wave) { return wave.keeps(middle); })) {
            arcs.emplace_back(breaks[i - 1], breaks[i]);
        }
    }
    return arcs;
}

/// Where a smooth function with few valleys is lowest, from `from` to `to`.
template <class Function> double lowest(double from, double to, const Function& function) {
    constexpr std::size_t samples = 32;
    const auto place = [&](std::size_t i) { return from + (to - from) * static_cast<double>(i) / samples; };
    std::array<double, samples + 1> values{};
    for (std::size_t i = 0; i <= samples; ++i) values[i] = function(place(i));

    std::pair<double, double> best{values[0], from};
    for (std::size_t i = 0; i <= samples; ++i) {
        const std::size_t before = std::max<std::size_t>(i, 1) - 1;
        const std::size_t after = std::min(i + 1, samples);
        if (values[before] < values[i] || values[after] < values[i]) continue;
        double low = place(before);
        double high = place(after);
        for (int round = 0; round < 40; ++round) {
            const double left = low + (high - low) * 0.45;
            const double right = high - (high - low) * 0.45;
            function(left) < function(right) ? high = right : low = left;
        }
        best = std::min({best, {values[i], place(i)}, {function(low), low}});
    }
    return best.second;
}

/// The circle in which `plane` cuts the unit sphere.
std::optional<Ellipse> circle_in(const Plane& plane) {
    const std::optional<Vec3> axis = unit(plane.normal);
    if (!axis) return std::nullopt;
    const double height = -plane.offset / dot(plane.normal, *axis);
    if (!(std::abs(height) <= 1)) return std::nullopt;
    const Vec3 u = normalize(cross(*axis, std::abs(axis->x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0})) *
                   std::sqrt(1 - height * height);
    return Ellipse{*axis * height, u, cross(*axis, u)};
}

/// Works in the solid's space, where a point of the surface is one of the axis plus the radius times a unit normal.
class Rims {
public:
    Rims(Contest& contest, const Object& object, const Capsule& solid)
        : contest_(contest), object_(object), solid_(solid), axis_(solid.b - solid.a),
          screen_(contest.vicinity().screen.before(object.to_world)) {
        for (const Plane& plane : contest.vicinity().planes) planes_.push_back(pull_back(plane, object.to_world));
        // The eye is the homogeneous point where x, y and w are all zero. It needs no inverse, and may be at infinity.
        const Affine forms{{screen_.x.normal, screen_.y.normal, screen_.w.normal}, {}};
        eye_ = -forms.cofactors().pull_back({screen_.x.offset, screen_.y.offset, screen_.w.offset});
        eye_w_ = dot(forms.rows[0], cross(forms.rows[1], forms.rows[2]));
        if (dot(screen_.near_plane.normal, eye_) + screen_.near_plane.offset * eye_w_ > 0) {
            eye_ = -eye_;
            eye_w_ = -eye_w_;
        }
    }

    /// False if the filter's callback rejected a point that would have led.
    bool enter() {
        if (axis_ == Vec3{}) {
            enter_end(solid_.a, {});
        } else {
            enter_end(solid_.a, -axis_);
            enter_end(solid_.b, axis_);
            enter_tube();
        }
        return !rejected_;
    }

private:
    /// Stands for the polar plane where the number of one of `planes_` is wanted.
    static constexpr std::size_t silhouette = ~std::size_t{0};

    [[nodiscard]] std::size_t first_cutter() const { return planes_.size() - contest_.vicinity().cutters().size(); }

    /// As a plane over normals: it keeps those about `center` that face the eye.
    [[nodiscard]] Plane facing(Vec3 center) const { return {eye_ - center * eye_w_, -eye_w_ * solid_.radius}; }

    [[nodiscard]] Plane over_normals(const Plane& plane, Vec3 center) const {
        return {plane.normal * solid_.radius, evaluate(plane, center)};
    }

    /// The half of a sphere about `center` that `outward` points to, or all of it.
    void enter_end(Vec3 center, Vec3 outward) {
        const auto enter_cut = [&](const Plane& plane, std::size_t cutter) {
            const std::optional<Ellipse> normals = circle_in(plane);
            if (!normals) return;
            const double radius = solid_.radius;
            enter_ellipse({center + normals->center * radius, normals->u * radius, normals->v * radius}, *normals,
                          center, cutter, {Wave({outward, 0}, *normals)});
        };
        enter_cut(facing(center), silhouette);
        for (std::size_t i = first_cutter(); i < planes_.size(); ++i) enter_cut(over_normals(planes_[i], center), i);
    }

    void enter_tube() {
        enter_lines(facing(solid_.a), silhouette);
        const std::optional<Ellipse> normals = circle_in({axis_, 0});
        for (std::size_t i = first_cutter(); normals && i < planes_.size(); ++i) {
            const Plane plane = over_normals(planes_[i], solid_.a);
            const double climb = dot(planes_[i].normal, axis_);
            // A plane that runs along the axis, to half of a double's digits, cuts in two lines.
            if (std::abs(climb) <= 1e-7 * magnitude(plane.normal)) {
                enter_lines(plane, i);
                continue;
            }
            const auto slid = [&](Vec3 normal) {
                return normal * solid_.radius - axis_ * (dot(plane.normal, normal) / climb);
            };
            const Ellipse points{solid_.a - axis_ * (plane.offset / climb), slid(normals->u), slid(normals->v)};
            enter_ellipse(points, *normals, solid_.a, i,
                          {Wave({axis_, -dot(axis_, solid_.a)}, points), Wave({-axis_, dot(axis_, solid_.b)}, points)});
        }
    }

    /// The lines of the tube whose normals lie in `plane`.
    void enter_lines(const Plane& plane, std::size_t cutter) {
        const Vec3 along = unit(axis_).value_or(Vec3{});
        const Vec3 across = cross(along, cross(plane.normal, along));
        const std::optional<Ellipse> circle = circle_in({across, plane.offset});
        if (!circle) return;
        const Vec3 aside = cross(along, *unit(across)) * length(circle->u);
        for (const Vec3 normal : {circle->center + aside, circle->center - aside}) {
            const std::array<Vec3, 2> ends{solid_.a + normal * solid_.radius, solid_.b + normal * solid_.radius};
            Polygon line(ends);
            for (std::size_t i = 0; i < planes_.size(); ++i) {
                if (i != cutter) line.cut(planes_[i]);
            }
            const bool front = is_front(normal, solid_.a, cutter);
            if (line.corners().empty() || is_culled(object_, front)) continue;
            const Stretch stretch(screen_, line.corners().front(), line.corners().back());
            enter_point(stretch.point(stretch.nearest()), normal, front);
        }
    }

    void enter_ellipse(const Ellipse& points, const Ellipse& normals, Vec3 center, std::size_t cutter,
                       std::vector<Wave> waves) {
        for (std::size_t i = 0; i < planes_.size(); ++i) {
            if (i != cutter) waves.emplace_back(planes_[i], points);
        }
        const Plane front = facing(center);
        if (cutter != silhouette && object_.cull != Cull::none) {
            waves.emplace_back(object_.cull == Cull::back ? front : Plane{-front.normal, -front.offset}, normals);
        }
        for (const auto& [from, to] : arcs_within(waves)) {
            const double angle = lowest(from, to, [&](double at) {
                const Vec2 offset = project(screen_, points.at(at));
                return dot(offset, offset);
            });
            const Vec3 normal = normals.at(angle);
            enter_point(points.at(angle), normal,
                        object_.cull == Cull::none ? is_front(normal, center, cutter) : object_.cull == Cull::back);
        }
    }

    /// The silhouette belongs to whichever side is drawn.
    [[nodiscard]] bool is_front(Vec3 normal, Vec3 center, std::size_t cutter) const {
        return cutter == silhouette ? object_.cull != Cull::front : evaluate(facing(center), normal) >= 0;
    }

    void enter_point(Vec3 point, Vec3 outward, bool front) {
        const Vec2 offset = project(screen_, point);
        const Ray ray = contest_.vicinity().ray_at(offset);
        const Vec3 position = object_.to_world.point(point);
        // All of a flattened solid has one normal, and the eye lies the way that is flattened.
        const bool is_flat = object_.to_world.determinant() == 0;
        const std::optional<Vec3> normal = unit(object_.to_world.cofactors().direction(is_flat ? eye_ : outward));
        if (!normal) return;
        const bool flip = is_flat ? (dot(*normal, ray.direction) < 0) != front : object_.mirrored;
        const Hit hit{.object = object_.id,
                      .user_data = object_.user_data,
                      .distance = std::max(dot(position - ray.origin, ray.direction), 0.0),
                      .pixel_distance = length(offset),
                      .position = position,
                      .normal = (flip ? -*normal : *normal) + Vec3{},
                      .front_face = front};
        if (!contest_.would_lead(hit)) return;
        if (contest_.admits(object_, hit)) return contest_.enter(hit);
        rejected_ = true;
    }

    Contest& contest_;
    const Object& object_;
    Capsule solid_;
    Vec3 axis_;
    Screen screen_;
    std::vector<Plane> planes_;
    Vec3 eye_; ///< From a point p, the eye lies along `eye_ - p * eye_w_`.
    double eye_w_;
    bool rejected_ = false;
};

/// Holds the offsets at which an object is seen.
Rect screen_bounds(const Screen& screen, const Object& object) {
    const Box box = object.quick_bounds(object.to_world);
    std::array<Vec3, 8> corners;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        for (std::size_t axis = 0; axis < 3; ++axis) corners[i][axis] = (i >> axis & 1 ? box.upper : box.lower)[axis];
        if (!(evaluate(screen.w, corners[i]) > 0)) return screen.viewport;
    }
    return bounds_on(screen, corners).overlap(screen.viewport);
}

} // namespace

void enter_rims(Contest& contest, const Object& object) {
    const Sphere* const sphere = std::get_if<Sphere>(&object.shape->solid);
    const Capsule solid =
        sphere ? Capsule{sphere->center, sphere->center, sphere->radius} : std::get<Capsule>(object.shape->solid);
    const Vicinity& vicinity = contest.vicinity();
    const bool all_counted = Rims(contest, object, solid).enter();
    if (!vicinity.filter.accept_hit || (all_counted && crossings_of(object, vicinity.ray_at({})).empty())) return;

    // The callback makes rims of its own.
    contest.sweep(screen_bounds(vicinity.screen, object), [&](Vec2 offset) {
        std::optional<Hit> hit = first_passing(vicinity.filter, object, crossings_of(object, vicinity.ray_at(offset)));
        if (hit) hit->pixel_distance = length(offset);
        return hit;
    });
}

} // namespace pickray::detail
