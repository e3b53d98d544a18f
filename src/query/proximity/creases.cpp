#include "query/proximity/creases.hpp"

#include "bvh/traversal.hpp"

#include <numbers>

namespace pickray::detail {
namespace {

using TriangleCorners = std::array<Vec3, 3>;

Vec3 larger_sizes(Vec3 a, Vec3 b) { return merge({abs(a), abs(a)}, {abs(b), abs(b)}).upper; }
Vec3 sizes_of(const TriangleCorners& corners) { return larger_sizes(larger_sizes(corners[0], corners[1]), corners[2]); }

/// Finds what lies along one edge: the triangles that have a side on its line, or that it runs across.
class EdgeNeighbors final : public PrimitiveSink {
public:
    /// The edge is from the first corner to the second, and has a length. Everything is in mesh space.
    EdgeNeighbors(const Object& object, const TriangleCorners& own, Stretch wanted, double angle)
        : object_(object), own_(own), edge_(own[1] - own[0]), wanted_(wanted), angle_(angle),
          sizes_(larger_sizes(own[0], own[1])), most_gap_(std::min(length(edge_), length(from_line(own[2]))) / 8),
          noise_(4 * float_roundoff * std::max(max_norm(at(wanted.from)), max_norm(at(wanted.to))) +
                 RaySpace::relative_margin * max_norm(sizes_)),
          least_share_(tolerance(edge_ / length(edge_), sizes_) / length(edge_)) {
        const Box ends = merge({at(wanted.from), at(wanted.from)}, {at(wanted.to), at(wanted.to)});
        const Vec3 margin = sizes_ * (4 * float_roundoff) + Vec3{noise_, noise_, noise_};
        bounds_ = {ends.lower - margin, ends.upper + margin};
    }

    /// It holds a part of every neighbour.
    [[nodiscard]] ConvexVolume volume() const {
        // Planes across the axes round no worse for far corners, so their margins can be those of this place.
        ConvexVolume around(std::max(max_norm(bounds_), 1e-20 * object_.extent()));
        for (std::size_t axis = 0; axis < 3; ++axis) {
            Vec3 direction;
            direction[axis] = 1;
            around.cut({direction, -bounds_.lower[axis]}, {});
            around.cut({-direction, bounds_.upper[axis]}, {});
        }
        return around;
    }

    bool take(const Primitive& primitive) override {
        const TriangleCorners other = primitive.as_double();
        const Box box = merge(merge({other[0], other[0]}, {other[1], other[1]}), {other[2], other[2]});
        if (min_component(box.upper - bounds_.lower) < 0 || min_component(bounds_.upper - box.lower) < 0) return true;
        for (std::size_t i = 0; i < 3; ++i) {
            if (const std::optional<Stretch> shared = shared_with(other[i], other[(i + 1) % 3])) {
                add_hinged(*shared, other, other[(i + 2) % 3]);
                return true;
            }
        }
        add_crossed(other);
        return true;
    }

    /// Where a neighbour is at an angle, or there is none.
    std::vector<Stretch> creases() && {
        const auto by_start = [](Stretch a, Stretch b) { return a.from < b.from; };
        std::sort(smooth_.begin(), smooth_.end(), by_start);
        if (smooth_.empty()) return {Stretch{}};
        double reached = 0;
        smooth_.push_back({1, 1});
        for (const Stretch stretch : smooth_) {
            if (stretch.from - reached > least_share_) sharp_.push_back({reached, stretch.from});
            reached = std::max(reached, stretch.to);
        }
        std::sort(sharp_.begin(), sharp_.end(), by_start);
        std::vector<Stretch> joined;
        for (const Stretch stretch : sharp_) {
            if (stretch.to < wanted_.from || stretch.from > wanted_.to) continue;
            if (joined.empty() || stretch.from > joined.back().to) joined.push_back(stretch);
            joined.back().to = std::max(joined.back().to, stretch.to);
        }
        return joined;
    }

private:
    [[nodiscard]] Vec3 at(double share) const { return own_[0] + edge_ * share; }
    [[nodiscard]] double share_of(Vec3 point) const { return dot(point - own_[0], edge_) / dot(edge_, edge_); }
    [[nodiscard]] Vec3 from_line(Vec3 point) const { return point - at(share_of(point)); }

    /// How far rounding may part the edge, along a unit vector, from something with coordinates of these sizes. Beyond
    /// each axis's own, the two sides of a seam often differ in their last digits, as where one has the sine of zero
    /// and one of 2 pi.
    [[nodiscard]] double tolerance(Vec3 direction, Vec3 sizes) const {
        return std::min(2 * float_roundoff * dot(abs(direction), sizes_ + sizes) + noise_, most_gap_);
    }

    [[nodiscard]] bool is_rounding(Vec3 gap, Vec3 sizes) const {
        if (max_norm(gap) > most_gap_) return false;
        const std::optional<Vec3> direction = unit(gap);
        return !direction || dot(gap, *direction) <= tolerance(*direction, sizes);
    }

    /// The stretch of the edge that a side from `a` to `b` lies along.
    [[nodiscard]] std::optional<Stretch> shared_with(Vec3 a, Vec3 b) const {
        if ((a == own_[0] && b == own_[1]) || (a == own_[1] && b == own_[0])) return Stretch{};
        const double start = share_of(a);
        const double end = share_of(b);
        const Stretch shared = Stretch{std::min(start, end), std::max(start, end)}.overlap({});
        if (!(shared.to - shared.from > least_share_)) return std::nullopt;
        for (const double share : {shared.from, shared.to}) {
            if (!is_rounding(a + (b - a) * ((share - start) / (end - start)) - at(share), larger_sizes(a, b)))
                return std::nullopt;
        }
        return shared;
    }

    /// The shortest way from the edge's line to `tip`, in world space.
    [[nodiscard]] Vec3 wing(Vec3 tip) const {
        const Vec3 along = unit(object_.to_world.direction(edge_)).value_or(Vec3{});
        return cross(along, cross(object_.to_world.direction(tip - own_[0]), along));
    }

    /// By how much the surface turns from the edge's own triangle towards `tip` of another, and by how much more or
    /// less rounding may make it seem to. Nothing if either has no area.
    [[nodiscard]] std::optional<std::pair<double, double>> turn_to(const TriangleCorners& other, Vec3 tip) const {
        const Vec3 own = wing(own_[2]);
        const Vec3 across = wing(tip);
        const std::optional<Vec3> in = unit(-own);
        const std::optional<Vec3> out = unit(across);
        if (!in || !out) return std::nullopt;
        const Vec3 normal = unit(cross(*in, object_.to_world.direction(edge_))).value_or(Vec3{});
        const double error =
            8 * float_roundoff *
                dot(abs(object_.to_world.pull_back(normal)), larger_sizes(sizes_of(own_), sizes_of(other))) +
            noise_ * object_.to_world.max_scale();
        // Rounding its corners to float bends a flat polygon by this much, which for a sliver has no bound.
        const auto bend = [error](double height) { return error < 0.01 * height ? error / height : 0.01; };
        return std::pair{std::atan2(length(cross(*in, *out)), dot(*in, *out)),
                         std::min(bend(-dot(own, *in)) + bend(dot(across, *out)), 0.01)};
    }

    void add_hinged(Stretch shared, const TriangleCorners& other, Vec3 tip) {
        // A sliver that only fills the crack at a T-junction has no direction of its own.
        if (is_rounding(from_line(tip), abs(tip))) return;
        const auto turn = turn_to(other, tip);
        // What is folded right back is the triangle itself, or a copy that makes a surface two-sided.
        if (!turn || turn->first >= std::numbers::pi - turn->second) return;
        (turn->first <= angle_ + turn->second ? smooth_ : sharp_).push_back(shared);
    }

    /// A triangle that the edge lies on, away from its sides, carries the surface on.
    void add_crossed(const TriangleCorners& other) {
        const std::optional<Vec3> normal = unit(cross(other[1] - other[0], other[2] - other[0]));
        if (!normal) return;
        Stretch inside;
        for (std::size_t i = 0; i < 3; ++i) {
            const Vec3 inward = cross(*normal, other[(i + 1) % 3] - other[i]);
            inside.keep_positive(dot(inward, own_[0] - other[i]), dot(inward, own_[1] - other[i]));
        }
        if (!(inside.to - inside.from > least_share_)) return;
        for (const double share : {inside.from, inside.to}) {
            if (std::abs(dot(*normal, at(share) - other[0])) > tolerance(*normal, sizes_of(other))) return;
        }
        for (const Vec3 tip : other) {
            const auto turn = is_rounding(from_line(tip), abs(tip)) ? std::nullopt : turn_to(other, tip);
            if (turn && turn->first <= std::min(angle_, std::numbers::pi / 2) + turn->second)
                return smooth_.push_back(inside);
        }
    }

    const Object& object_;
    TriangleCorners own_;
    Vec3 edge_;
    Stretch wanted_;
    double angle_;
    Vec3 sizes_;         ///< Of the coordinates of the edge's ends.
    double most_gap_;    ///< Keeps triangles apart that are only a few float steps across.
    double noise_;       ///< The rounding of the place, in any direction.
    double least_share_; ///< A shorter stretch is rounding.
    Box bounds_;
    std::vector<Stretch> smooth_;
    std::vector<Stretch> sharp_;
};

} // namespace

std::vector<Stretch> find_creases(const Object& object, const Primitive& triangle, std::uint32_t corner, Stretch wanted,
                                  double angle, std::span<const Primitive> among) {
    PICKRAY_ASSERT(object.bvh() && object.topology() == Topology::triangles);
    TriangleCorners corners = triangle.as_double();
    std::rotate(corners.begin(), corners.begin() + corner, corners.end());
    if (corners[0] == corners[1]) return {};
    EdgeNeighbors neighbors(object, corners, wanted, angle);
    if (among.empty()) Traversal::overlap(*object.bvh(), neighbors.volume(), neighbors);
    for (const Primitive& other : among) neighbors.take(other);
    return std::move(neighbors).creases();
}

bool is_crease_at(const Object& object, const Primitive& triangle, std::uint32_t corner, double share, double angle,
                  std::span<const Primitive> among) {
    const std::vector<Stretch> creases = find_creases(object, triangle, corner, {share, share}, angle, among);
    return std::any_of(creases.begin(), creases.end(), [share](Stretch crease) { return crease.holds(share); });
}

} // namespace pickray::detail
