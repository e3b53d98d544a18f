#include "query/proximity/corners.hpp"

#include "bvh/traversal.hpp"
#include "query/proximity/creases.hpp"

#include <bit>

namespace pickray::detail {
namespace {

/// The sides that start at one vertex or run through it. As for creases, they are found by position in mesh space.
class VertexStar final : public PrimitiveSink {
public:
    VertexStar(const Object& object, const Primitive& primitive, std::uint32_t corner)
        : object_(object), vertex_(to_double(primitive.corners[corner])),
          noise_(8 * float_roundoff * max_norm(vertex_) + RaySpace::relative_margin * size_of(primitive)) {
        ConvexVolume around(std::max(max_norm(vertex_) + noise_, 1e-20 * object.extent()));
        for (const Vec3 axis : Affine{}.rows) {
            around.cut({axis, noise_ - dot(axis, vertex_)}, {});
            around.cut({-axis, noise_ + dot(axis, vertex_)}, {});
        }
        Traversal::overlap(*object.bvh(), around, *this);
        std::sort(spokes_.begin(), spokes_.end(), [](const Spoke& a, const Spoke& b) {
            return std::tie(a.tip, a.primitive.id, a.side) < std::tie(b.tip, b.primitive.id, b.side);
        });
    }

    bool take(const Primitive& primitive) override {
        const std::array<Vec3, 3> corners = primitive.as_double();
        const auto& [a, b, c] = corners;
        const Box reach = expanded(merge(merge({a, a}, {b, b}), {c, c}), noise_);
        if (!contains(reach, {vertex_, vertex_})) return true;
        const double rounding = noise_ + 2 * float_roundoff * max_norm(reach);
        // A sliver that only fills a crack has no edges of its own.
        const double longest = std::max({length(b - a), length(c - b), length(a - c)});
        if (has_triangles() && length(cross(b - a, c - a)) <= longest * float_roundoff * max_norm(vertex_)) return true;
        for (std::uint32_t side = 0; side < object_.shape->traits.edge_count; ++side) {
            const std::uint32_t end = (side + 1) % 3;
            const Vec3 way = corners[end] - corners[side];
            const double size = length(way);
            if (size == 0) continue;
            const double share = std::clamp(dot(vertex_ - corners[side], way) / dot(way, way), 0.0, 1.0);
            const double gap = std::min(rounding, size / 8);
            if (length(corners[side] + way * share - vertex_) > gap) continue;
            // Clear of the vertex, where a crease in another direction might count.
            const double clear = std::min(8 * rounding / size, 0.25);
            if (share * size > gap)
                spokes_.push_back({primitive.corners[side], primitive, side, std::max(share - clear, 0.0), rounding});
            if ((1 - share) * size > gap)
                spokes_.push_back({primitive.corners[end], primitive, side, std::min(share + clear, 1.0), rounding});
        }
        neighbors_.push_back(primitive);
        return true;
    }

    [[nodiscard]] bool is_corner(double angle) const {
        std::array<Direction, 2> found;
        std::size_t count = 0;
        for (std::size_t i = 0; i < spokes_.size(); ++i) {
            const std::optional<Direction> direction = direction_of(spokes_[i]);
            const auto is_known = [&](const Direction& known) {
                return angle_between(known.way, direction->way) <= known.error + direction->error;
            };
            const std::span<const Direction> known(found.data(), count);
            if (!direction || std::any_of(known.begin(), known.end(), is_known) || !attracts(i, angle)) continue;
            if (count == found.size()) return true;
            found[count++] = *direction;
        }
        // A line without length is drawn as a point, if at all.
        if (count < 2) return count == 1 || !has_triangles();
        const double turn = angle_between(-found[0].way, found[1].way);
        const double error = found[0].error + found[1].error;
        return turn > error && turn >= angle - error;
    }

private:
    /// The part of a side from the vertex to one of its ends.
    struct Spoke {
        Float3 tip;
        Primitive primitive;
        std::uint32_t side;
        double share; ///< Of a place on the side just beyond the vertex.
        double rounding;
    };

    struct Direction {
        Vec3 way;         ///< In world space.
        double error = 0; ///< In radians.
    };

    static double size_of(const Primitive& primitive) {
        const auto [a, b, c] = primitive.as_double();
        return std::max({max_norm(a), max_norm(b), max_norm(c)});
    }

    static double angle_between(Vec3 a, Vec3 b) { return std::atan2(length(cross(a, b)), dot(a, b)); }

    [[nodiscard]] bool has_triangles() const { return object_.topology() == Topology::triangles; }

    [[nodiscard]] std::optional<Direction> direction_of(const Spoke& spoke) const {
        const Vec3 span = object_.to_world.direction(to_double(spoke.tip) - vertex_);
        const std::optional<Vec3> way = unit(span);
        if (!way) return std::nullopt;
        return Direction{*way, std::min(spoke.rounding * object_.to_world.max_scale() / dot(span, *way), 0.01)};
    }

    [[nodiscard]] bool attracts(std::size_t index, double angle) const {
        if (!has_triangles()) return true;
        const Spoke& spoke = spokes_[index];
        const auto is_crease_among = [&](std::span<const Primitive> triangles) {
            return is_crease_at(object_, spoke.primitive, spoke.side, spoke.share, angle, triangles);
        };
        // Mostly two triangles share a spoke and settle it, so the hub of a large fan does not take its square.
        const auto has_tip = [&](std::size_t i) { return i < spokes_.size() && spokes_[i].tip == spoke.tip; };
        const std::size_t twin = has_tip(index + 1) ? index + 1 : index - 1;
        const bool is_pair = has_tip(twin) && !has_tip(2 * twin - index) && !has_tip(2 * index - twin);
        if (is_pair && !is_crease_among({&spokes_[twin].primitive, 1})) return false;
        return is_crease_among(neighbors_) && !is_inside_face(object_, spoke.primitive, {HitKind::edge, spoke.side});
    }

    const Object& object_;
    Vec3 vertex_;
    double noise_; ///< The rounding of the vertex.
    std::vector<Spoke> spokes_;
    std::vector<Primitive> neighbors_;
};

} // namespace

bool CornerTest::is_corner(const Object& object, const Primitive& primitive, std::uint32_t corner) {
    if (!object.bvh() || object.topology() == Topology::points) return true;
    const Float3& vertex = primitive.corners[corner];
    std::uint32_t hash = 0;
    for (const float value : vertex) hash = (hash + std::bit_cast<std::uint32_t>(value)) * 0x9E3779B1U;
    known_.resize(256);
    Verdict& verdict = known_[hash >> 24U];
    if (verdict.object != object.id || verdict.vertex != vertex)
        verdict = {object.id, vertex, VertexStar(object, primitive, corner).is_corner(angle_)};
    return verdict.is_corner;
}

} // namespace pickray::detail
