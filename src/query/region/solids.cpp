#include "query/region/solids.hpp"

// Planes can cut a surface into pieces whose outlines are neither convex nor simple. So a curved surface is not given
// an outline: it is covered with flat patches that each lie within a known distance of it, and only the patches that
// leave the question open are split.
namespace pickray::detail {
namespace {

/// A triangle of a ball, or a strip along a capsule's side.
struct Patch {
    std::array<Vec3, 3> normals; ///< At its corners. A strip has two, and repeats the second.
    Vec3 center;
    std::optional<Vec3> far_center; ///< Of a strip.
};

enum class Question { touches, escapes };

class Refiner {
public:
    Refiner(Framed& framed, Question question)
        : framed_(framed), question_(question), gain_(gain_of(framed.screen())) {}

    bool operator()(const Box& box) {
        for (std::size_t face = 0; face < 6; ++face) {
            const std::size_t axis = face / 2;
            Vec3 corner = box.lower;
            if (face % 2 == 1) corner[axis] = box.upper[axis];
            std::array<Vec3, 4> quad{corner, corner, corner, corner};
            quad[1][(axis + 1) % 3] = quad[2][(axis + 1) % 3] = box.upper[(axis + 1) % 3];
            quad[2][(axis + 2) % 3] = quad[3][(axis + 2) % 3] = box.upper[(axis + 2) % 3];
            if (holds_of_flat(quad)) return true;
        }
        return false;
    }

    bool operator()(const Sphere& sphere) { return (*this)(Capsule{sphere.center, sphere.center, sphere.radius}); }

    bool operator()(const Capsule& capsule) {
        radius_ = capsule.radius;
        const Vec3 axis = unit(capsule.b - capsule.a).value_or(Vec3{0, 0, 1});
        const Vec3 u = normalize(cross(axis, std::abs(axis.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
        const Vec3 v = cross(axis, u);
        const std::array<Vec3, 5> ring{u, v, -u, -v, u};
        for (std::size_t i = 0; i < 4; ++i) {
            if (holds_of({{ring[i], ring[i + 1], -axis}, capsule.a, {}}) ||
                holds_of({{ring[i], ring[i + 1], axis}, capsule.b, {}}) ||
                (capsule.a != capsule.b && holds_of({{ring[i], ring[i + 1], ring[i + 1]}, capsule.a, capsule.b}))) {
                return true;
            }
        }
        return false;
    }

private:
    bool holds_of_flat(std::span<const Vec3> polygon) {
        return question_ == Question::touches ? framed_.touches(polygon) : !framed_.stays(polygon);
    }

    bool holds_of(const Patch& patch) {
        const auto& [p, q, r] = patch.normals;
        const Vec3 far_center = patch.far_center.value_or(patch.center);
        const std::array<Vec3, 4> corners{patch.center + p * radius_, patch.center + q * radius_,
                                          far_center + r * radius_, far_center + p * radius_};
        const std::span<const Vec3> flat(corners.data(), patch.far_center ? 4 : 3);
        // A weighted mean of unit vectors has a squared length of at least one less a third of their squared spread.
        const double sag = std::max({dot(p - q, p - q), dot(q - r, q - r), dot(r - p, r - p)}) / 3;

        const std::optional<double> margin = doubt_about(flat, sag * radius_);
        if (!margin) return false;
        if ((sag < 0x1p-24 && *margin < 1e-4) || sag < 0x1p-50) {
            return question_ == Question::touches || holds_of_flat(flat);
        }
        // Only an outline that runs along the shape's own, or twice across it, leaves so many open. Settle for less.
        splits_ += 1;
        if (splits_ > 2048 && sag < 0x1p-52 * splits_ * splits_ * splits_) return holds_of_flat(flat);

        const Vec3 pq = normalize(p + q);
        const auto part = [&](Vec3 a, Vec3 b, Vec3 c) { return holds_of({{a, b, c}, patch.center, patch.far_center}); };
        if (patch.far_center) return part(p, pq, pq) || part(pq, q, q);
        const Vec3 qr = normalize(q + r);
        const Vec3 rp = normalize(r + p);
        return part(pq, qr, rp) || part(p, pq, rp) || part(q, qr, pq) || part(r, rp, qr);
    }

    /// Nothing if the answer is no for all that lies within `distance` of `flat`. Otherwise how far from `flat` that
    /// may be in the window.
    std::optional<double> doubt_about(std::span<const Vec3> flat, double distance) {
        widened_.clear();
        for (const Plane& plane : question_ == Question::touches ? framed_.planes() : framed_.clip_planes()) {
            widened_.push_back({plane.normal, plane.offset + distance * length(plane.normal)});
        }
        const Polygon cut = clipped(flat, widened_);
        const std::span<const Vec3> left = cut.corners();
        if (left.empty()) return std::nullopt;
        double lowest_w = infinity;
        for (const Vec3 corner : left) lowest_w = std::min(lowest_w, evaluate(framed_.screen().w, corner));
        if (!(lowest_w > 0)) return infinity;

        const double margin = distance * gain_ / lowest_w;
        const Area& area = framed_.marquee().area;
        const Convex seen = framed_.project(left);
        const bool open = question_ == Question::touches
                              ? area.touches(seen, margin)
                              : !is_within(left, framed_.view_planes(), distance) || area.outline_meets(seen, margin) ||
                                    !area.contains(seen.front());
        return open ? std::optional(margin) : std::nullopt;
    }

    Framed& framed_;
    Question question_;
    double gain_;
    double radius_ = 0;
    double splits_ = 0;
    std::vector<Plane> widened_;
};

} // namespace

bool solid_touches(Framed& framed) {
    return std::visit(Refiner(framed, Question::touches), framed.object().shape->solid);
}

bool solid_stays(Framed& framed) {
    return !std::visit(Refiner(framed, Question::escapes), framed.object().shape->solid);
}

} // namespace pickray::detail
