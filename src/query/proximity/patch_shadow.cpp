#include "query/proximity/patch_shadow.hpp"

#include "bvh/traversal.hpp"
#include "query/ray/occlusion.hpp"

#include <bit>
#include <utility>

// Triangles that face one way run along an edge that they share in opposite directions. What is left when those cancel
// is the patch's border, and the number of triangles over a place on the screen changes only there. So if one is over
// the cursor, one is over every place that is nearer than the border.
namespace pickray::detail {
namespace {

/// Triangles that are seen flatter than this are left out: they hide only what is far behind them.
constexpr double least_patch_slope = 0.125;

/// In cursor units, and far more than rounding.
constexpr double border_inset = 1.0 / 256;

class Patch final : public PrimitiveSink {
public:
    Patch(const ProximityQuery& query, const Object& object, const Hit& surface, double reach,
          std::size_t most_triangles)
        : query_(query), object_(object), screen_(query.screen.before(object.to_world)),
          forward_(query.ray_at({}).direction), front_face_(surface.front_face), most_triangles_(most_triangles),
          reach_(reach) {
        // A slab about as thick as the radius is wide leaves out the mesh's other layers.
        const Ray aside = query.ray_at({reach_, reach_});
        const Vec3 middle = query.ray_at({}).origin + forward_ * surface.distance;
        const double thickness = 2 * length(aside.origin + aside.direction * surface.distance - middle);
        const double depth = dot(forward_, surface.position);
        slab_ = {Plane{forward_, thickness - depth}, Plane{-forward_, thickness + depth}};
    }

    [[nodiscard]] ConvexVolume volume() const {
        ConvexVolume around(object_.extent());
        for (const Plane& plane : query_.screen.frustum({{-reach_, -reach_}, {reach_, reach_}}))
            around.cut(plane, object_.to_world);
        for (const Plane& plane : slab_) around.cut(plane, object_.to_world);
        return around;
    }

    bool take(const Primitive& triangle) override {
        if (++triangles_ > most_triangles_ || query_.is_cancelled()) return false;
        const std::array<Vec3, 3> corners = triangle.as_double();
        const std::optional<Vec3> normal = front_normal(object_, corners);
        if (!normal || !query_.filter.is_opaque(object_, triangle.id)) return true;
        double deepest = deepest_;
        for (const Vec3 corner : corners) {
            const Vec3 point = object_.to_world.point(corner);
            const Vec3 to_eye = query_.eye.direction_from(point);
            const auto removes = [point](const Plane& plane) { return evaluate(plane, point) <= 0; };
            if (dot(*normal, to_eye) * (front_face_ ? 1 : -1) <= least_patch_slope * length(to_eye) ||
                std::any_of(query_.cutting_planes().begin(), query_.cutting_planes().end(), removes)) {
                return true;
            }
            deepest = std::max(deepest, dot(forward_, point));
        }
        deepest_ = deepest;
        for (const Vec3 corner : corners) bounds_ = merge(bounds_, {corner, corner});
        for (std::size_t i = 0; i < 3; ++i) add_edge(triangle.corners[i], triangle.corners[(i + 1) % 3]);

        const auto [a, b, c] =
            std::array{project(screen_, corners[0]), project(screen_, corners[1]), project(screen_, corners[2])};
        const Vec3 areas = cross({a.x, b.x, c.x}, {a.y, b.y, c.y});
        covers_cursor_ = covers_cursor_ || (min_component(areas) >= 0) != (max_component(areas) <= 0);
        return true;
    }

    std::vector<Plane> shadow(double bias) && {
        const double radius = covers_cursor_ ? distance_to_border() - border_inset : 0;
        if (!(radius > 0)) return {};
        // A way along any ray is no shorter than its part along `forward_`, and at least this share of it is across.
        const double share = least_patch_slope / 2;
        const double error = PositionError::most(object_, bounds_) +
                             4 * PositionError::distance_error(deepest_ - dot(forward_, query_.ray_at({}).origin));
        std::vector<Plane> planes{{forward_ * share, -(deepest_ + bias) * share - error}};
        if (radius > query_.radius + 2 * query_.step) return planes;
        const double half = radius * std::sqrt(0.5);
        for (const Vec2 inward : {Vec2{1, 0}, Vec2{-1, 0}, Vec2{0, 1}, Vec2{0, -1}})
            planes.push_back(line_on(query_.screen, inward, half));
        return planes;
    }

private:
    struct Edge {
        std::uint64_t hash;             ///< Of the ends. It only makes sorting quick.
        std::pair<Float3, Float3> ends; ///< The lower first.
        int direction;
    };

    void add_edge(const Float3& from, const Float3& to) {
        Edge edge{0, std::minmax(from, to), from < to ? 1 : -1};
        for (const Float3& end : {edge.ends.first, edge.ends.second}) {
            for (const float value : end)
                edge.hash = (edge.hash + std::bit_cast<std::uint32_t>(value + 0.0F)) * 0x9E3779B97F4A7C15U;
        }
        edges_.push_back(edge);
    }

    double distance_to_border() {
        std::sort(edges_.begin(), edges_.end(), [](const Edge& a, const Edge& b) { return a.hash < b.hash; });
        double least = reach_;
        int sum = 0;
        for (std::size_t i = 0; i < edges_.size(); ++i) {
            const auto& ends = edges_[i].ends;
            sum += edges_[i].direction;
            if (i + 1 < edges_.size() && edges_[i + 1].ends == ends) continue;
            if (std::exchange(sum, 0) == 0) continue;
            const ScreenSegment side(screen_, to_double(ends.first), to_double(ends.second));
            least = std::min(least, length(project(screen_, side.point(side.nearest()))));
        }
        return least;
    }

    const ProximityQuery& query_;
    const Object& object_;
    Projection screen_; ///< From mesh space.
    Vec3 forward_;
    bool front_face_;
    std::size_t most_triangles_;
    double reach_; ///< In cursor units.
    std::array<Plane, 2> slab_;

    std::size_t triangles_ = 0;
    std::vector<Edge> edges_;
    Box bounds_;
    double deepest_ = -infinity; ///< Along `forward_`.
    bool covers_cursor_ = false;
};

} // namespace

std::vector<Plane> shadow_of_patch(const ProximityQuery& query, const Object& object, const Hit& surface, double bias,
                                   std::size_t most_triangles) {
    PICKRAY_ASSERT(object.bvh() && object.id == surface.object);
    // Depth along the cursor's ray must grow along every other, which it may not in a very wide view.
    const double reach = query.radius + 3 * query.step;
    for (const Vec2 corner : {Vec2{reach, reach}, Vec2{reach, -reach}, Vec2{-reach, reach}, Vec2{-reach, -reach}}) {
        if (!(dot(query.ray_at(corner).direction, query.ray_at({}).direction) > 0)) return {};
    }
    Patch patch(query, object, surface, reach, most_triangles);
    if (!Traversal::overlap(*object.bvh(), patch.volume(), patch)) return {};
    return std::move(patch).shadow(bias);
}

} // namespace pickray::detail
