#include "shapes/silhouette.hpp"

#include "math/polygon.hpp"
#include "shapes/convex.hpp"

#include <numbers>

// On the screen, what is drawn of a round shape ends at its silhouette or where a plane cuts it. In the solid's own
// space the silhouette is a cut by a plane too: the eye's polar plane. So every border is an ellipse or a straight
// line, on a round end or on the tube between the ends, whatever the object's transform.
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
struct Sinusoid {
    Sinusoid(const Plane& plane, const Ellipse& ellipse)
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

/// The ranges of angle that all of `sinusoids` keep.
std::vector<std::pair<double, double>> arcs_within(const std::vector<Sinusoid>& sinusoids) {
    std::vector<double> breaks{0, full_turn};
    for (const Sinusoid& sinusoid : sinusoids) {
        const double amplitude = std::hypot(sinusoid.cosine, sinusoid.sine);
        if (!(amplitude > 0 && std::abs(sinusoid.mean) <= amplitude)) continue;
        const double share = -sinusoid.mean / amplitude;
        for (const double sign : {-1.0, 1.0}) {
            breaks.push_back(
                std::fmod(std::atan2(sinusoid.sine, sinusoid.cosine) + sign * std::acos(share) + full_turn, full_turn));
        }
    }
    std::sort(breaks.begin(), breaks.end());
    std::vector<std::pair<double, double>> arcs;
    for (std::size_t i = 1; i < breaks.size(); ++i) {
        const double middle = (breaks[i - 1] + breaks[i]) / 2;
        if (std::all_of(sinusoids.begin(), sinusoids.end(),
                        [middle](const Sinusoid& sinusoid) { return sinusoid.keeps(middle); })) {
            arcs.emplace_back(breaks[i - 1], breaks[i]);
        }
    }
    return arcs;
}

/// Where a smooth function with few valleys is lowest, from 0 to 1.
template <class Function> double lowest(const Function& function) {
    constexpr std::size_t samples = 32;
    const auto place = [](std::size_t i) { return static_cast<double>(i) / samples; };
    std::array<double, samples + 1> values{};
    for (std::size_t i = 0; i <= samples; ++i) values[i] = function(place(i));

    std::pair<double, double> best{values[0], 0};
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
    if (!axis || !(std::abs(plane.offset) <= dot(plane.normal, *axis))) return std::nullopt;
    const double height = -plane.offset / dot(plane.normal, *axis);
    const Vec3 u = perpendicular(*axis) * std::sqrt(1 - height * height);
    return Ellipse{*axis * height, u, cross(*axis, u)};
}

template <class Function> class CurveOf final : public BorderCurve {
public:
    explicit CurveOf(Function function) : function_(function) {}

    [[nodiscard]] Place at(double share) const override { return function_(share); }

private:
    Function function_;
};

/// Works in the solid's space, where a point of the surface is one of the axis plus the radius times a unit normal.
class SilhouetteFinder {
public:
    SilhouetteFinder(SilhouetteQuery& query, const Capsule& solid)
        : query_(query), solid_(solid), axis_(solid.b - solid.a) {}

    void find() {
        if (axis_ == Vec3{}) {
            find_on_end(solid_.a, {});
        } else {
            find_on_end(solid_.a, -axis_);
            find_on_end(solid_.b, axis_);
            find_on_tube();
        }
    }

private:
    /// Stands for the polar plane where the number of one of `planes_` is wanted.
    static constexpr std::size_t silhouette = ~std::size_t{0};

    [[nodiscard]] bool wants(std::size_t cut_by) const { return query_.only_cut.value_or(cut_by) == cut_by; }

    /// As a plane over normals: it keeps those about `center` that face the eye.
    [[nodiscard]] Plane facing(Vec3 center) const {
        return {query_.eye - center * query_.eye_w, -query_.eye_w * solid_.radius};
    }

    [[nodiscard]] Plane over_normals(const Plane& plane, Vec3 center) const {
        return {plane.normal * solid_.radius, evaluate(plane, center)};
    }

    /// The half of a sphere about `center` that `outward` points to, or all of it.
    void find_on_end(Vec3 center, Vec3 outward) {
        const auto find_on_cut = [&](const Plane& plane, std::size_t cut_by) {
            const std::optional<Ellipse> normals = circle_in(plane);
            if (!normals) return;
            const double radius = solid_.radius;
            find_on_ellipse({center + normals->center * radius, normals->u * radius, normals->v * radius}, *normals,
                            center, cut_by, {Sinusoid({outward, 0}, *normals)});
        };
        find_on_cut(facing(center), silhouette);
        for (std::size_t i = SilhouetteQuery::first_cutting_plane; i < planes_.size(); ++i)
            find_on_cut(over_normals(planes_[i], center), i);
    }

    void find_on_tube() {
        find_on_lines(facing(solid_.a), silhouette);
        const std::optional<Ellipse> normals = circle_in({axis_, 0});
        for (std::size_t i = SilhouetteQuery::first_cutting_plane; normals && i < planes_.size(); ++i) {
            const Plane plane = over_normals(planes_[i], solid_.a);
            const double climb = dot(planes_[i].normal, axis_);
            // A plane that runs along the axis, to half of a double's digits, cuts in two lines.
            if (std::abs(climb) <= 1e-7 * max_norm(plane.normal)) {
                find_on_lines(plane, i);
                continue;
            }
            const auto slid = [&](Vec3 normal) {
                return normal * solid_.radius - axis_ * (dot(plane.normal, normal) / climb);
            };
            const Ellipse points{solid_.a - axis_ * (plane.offset / climb), slid(normals->u), slid(normals->v)};
            find_on_ellipse(
                points, *normals, solid_.a, i,
                {Sinusoid({axis_, -dot(axis_, solid_.a)}, points), Sinusoid({-axis_, dot(axis_, solid_.b)}, points)});
        }
    }

    /// The lines of the tube whose normals lie in `plane`.
    void find_on_lines(const Plane& plane, std::size_t cut_by) {
        const Vec3 along = unit(axis_).value_or(Vec3{});
        const Vec3 across = cross(along, cross(plane.normal, along));
        const std::optional<Ellipse> circle = circle_in({across, plane.offset});
        if (!circle || !wants(cut_by)) return;
        const Vec3 aside = cross(along, *unit(across)) * length(circle->u);
        for (const Vec3 normal : {circle->center + aside, circle->center - aside}) {
            const std::array<Vec3, 2> ends{solid_.a + normal * solid_.radius, solid_.b + normal * solid_.radius};
            Polygon line(ends);
            for (std::size_t i = 0; i < planes_.size(); ++i) {
                if (i != cut_by) line.cut(planes_[i]);
            }
            const bool front = is_front(normal, solid_.a, cut_by);
            if (line.corners().empty() || !(front ? query_.draws_front : query_.draws_back)) continue;
            const ScreenSegment segment(query_.screen, line.corners().front(), line.corners().back());
            const auto at = [&](double share) { return BorderCurve::Place{segment.point(share), normal, front}; };
            query_.take(CurveOf(at), segment.nearest());
        }
    }

    void find_on_ellipse(const Ellipse& points, const Ellipse& normals, Vec3 center, std::size_t cut_by,
                         std::vector<Sinusoid> sinusoids) {
        if (!wants(cut_by)) return;
        for (std::size_t i = 0; i < planes_.size(); ++i) {
            if (i != cut_by) sinusoids.emplace_back(planes_[i], points);
        }
        const Plane front = facing(center);
        const bool culls = query_.draws_front != query_.draws_back;
        if (cut_by != silhouette && culls) {
            sinusoids.emplace_back(query_.draws_front ? front : Plane{-front.normal, -front.offset}, normals);
        }
        for (const std::pair<double, double>& arc : arcs_within(sinusoids)) {
            const auto angle_at = [&arc](double share) { return arc.first + (arc.second - arc.first) * share; };
            const auto at = [&](double share) {
                const Vec3 normal = normals.at(angle_at(share));
                return BorderCurve::Place{points.at(angle_at(share)), normal,
                                          culls ? query_.draws_front : is_front(normal, center, cut_by)};
            };
            const double nearest = lowest([&](double share) {
                const Vec2 offset = project(query_.screen, points.at(angle_at(share)));
                return dot(offset, offset);
            });
            query_.take(CurveOf(at), nearest);
        }
    }

    /// The silhouette belongs to whichever side is drawn.
    [[nodiscard]] bool is_front(Vec3 normal, Vec3 center, std::size_t cut_by) const {
        return cut_by == silhouette ? query_.draws_front : evaluate(facing(center), normal) >= 0;
    }

    SilhouetteQuery& query_;
    const std::vector<Plane>& planes_ = query_.planes;
    Capsule solid_;
    Vec3 axis_;
};

} // namespace

void RoundShape::find_silhouette(SilhouetteQuery& query) const { SilhouetteFinder(query, solid_).find(); }

} // namespace pickray::detail
